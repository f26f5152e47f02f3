// This device's preferences. They last only for the visit where storage is switched off.

import { storageKey } from "./site.js";

const DEFAULTS = {
  theme: "system",
  sound: "off",
  game: "",
  level: "",
  endless: "",
  bot: "adept",
  learnt: "",
  clubs: "",
  entered: "",
  keep: "",
};
/** @type {Partial<typeof DEFAULTS>} */
const unsaved = {};

/** @param {keyof typeof DEFAULTS} name */
export function pref(name) {
  try {
    return unsaved[name] ?? localStorage.getItem(storageKey(name)) ?? DEFAULTS[name];
  } catch {
    return DEFAULTS[name];
  }
}

/** @param {keyof typeof DEFAULTS} name @param {string} value */
export function setPref(name, value) {
  try {
    localStorage.setItem(storageKey(name), value);
  } catch {
    unsaved[name] = value;
  }
}
