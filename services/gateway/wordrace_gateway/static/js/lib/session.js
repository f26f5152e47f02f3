// Who is playing. The credential is an HttpOnly cookie, which no script sees.

import { api } from "./api.js";
import { storageKey } from "./site.js";

/** @type {Promise<Wire.Me | null> | null} */
let known = null;

/** Fires `change`, with the player or null as its detail. */
export const session = new EventTarget();

export const whoAmI = () => known ?? refreshMe();

export function refreshMe() {
  known = api.session().then(
    ({ me }) => {
      session.dispatchEvent(new CustomEvent("change", { detail: me }));
      return me;
    },
    (problem) => {
      known = null;
      throw problem;
    },
  );
  return known;
}

/**
 * Make a guest, unless this browser has a player. Another tab or device may have changed that.
 * @param {string} [name] for the guest
 */
export async function ensurePlayer(name) {
  const register = async () => {
    if (await refreshMe()) return;
    await api.register({ name });
    await refreshMe();
  };
  await (navigator.locks ? navigator.locks.request(storageKey("register"), register) : register());
}
