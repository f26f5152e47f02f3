// What this device remembers of clubs, so that it finds its way back after a sleep or a reload.

import { pref, setPref } from "../lib/prefs.js";

const MAX_ENTRIES = 30;

/** A small map in the preferences, which forgets its oldest entries. @param {"clubs" | "entered"} name */
function storedMap(name) {
  const read = () => new URLSearchParams(pref(name));
  return {
    /** @param {string} key */
    get: (key) => read().get(key),
    /** @param {string} key @param {string | null} value null forgets it */
    set(key, value) {
      const entries = [...read()].filter(([each]) => each !== key);
      if (value) entries.push([key, value]);
      setPref(name, String(new URLSearchParams(entries.slice(-MAX_ENTRIES))));
    },
  };
}

/** The club's id for each code that has been used here. The code may have been replaced since. */
export const clubIds = storedMap("clubs");

/** For each club's id, the lobby that this player has joined. */
export const enteredLobbies = storedMap("entered");
