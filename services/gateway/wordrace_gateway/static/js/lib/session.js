// Who is playing. The credential is an HttpOnly cookie, which no script sees.

import { Problem, SIGNED_OUT, api, banText, noteBanReason, onRefusedPlayer } from "./api.js";
import { storageKey } from "./site.js";

const COOKIES_BLOCKED =
  "This browser is blocking cookies, and Wordrace needs one to know who you are. " +
  "Allow cookies for this site and reload, or use another browser. You can still watch.";

/** @type {Promise<Wire.Me | null> | null} */
let known = null;
/** @type {Wire.Session | undefined} */
let latest;
let [asked, answered, ownChanges] = [0, 0, 0];
// A cookie was sent and not kept. Until a reload, another guest would only be lost too.
let cookieDropped = false;

/**
 * Fires `change` after each answer, with the player or null as its detail. Fires `swap` when the
 * player has gone or become another by no act of this tab, with the one before as its detail.
 */
export const session = new EventTarget();

export const whoAmI = () => known ?? refreshMe();

/** Why there is no player, by the last answer. */
export const absence = () => (latest?.banned ? "banned" : latest?.signed_out ? "signed_out" : null);

/** @param {boolean} renew */
async function ask(renew) {
  const turn = ++asked;
  const answer = await api.session(renew);
  if (turn < answered) return latest?.me ?? null;
  const before = latest;
  [answered, latest, known] = [turn, answer, Promise.resolve(answer.me)];
  noteBanReason(answer.ban_reason ?? "");
  session.dispatchEvent(new CustomEvent("change", { detail: answer.me }));
  if (before && before.me?.id !== answer.me?.id && !ownChanges)
    session.dispatchEvent(new CustomEvent("swap", { detail: before.me }));
  return answer.me;
}

export function refreshMe() {
  const asking = ask(true);
  asking.catch(() => known === asking && (known = null));
  return (known = asking);
}

/** Look again, with no page waiting. It sets no cookie, so it can't undo a sign-in that it crosses. */
export const lookAgain = () => void ask(false).catch(() => {});

/** The same, if there is a player to lose. */
export const checkPlayer = () => void (latest?.me && lookAgain());

/** @type {BroadcastChannel | undefined} */
let otherTabs;
try {
  otherTabs = new BroadcastChannel(storageKey("session"));
  otherTabs.onmessage = lookAgain;
} catch {
  // Storage is switched off. A tab still looks when it is shown.
}
document.addEventListener("visibilitychange", () => document.hidden || lookAgain());
onRefusedPlayer(lookAgain);

/**
 * Do something that changes the player, and tell the other tabs.
 * @template T @param {() => Promise<T>} work
 */
export async function changePlayer(work) {
  ownChanges++;
  try {
    const result = await work();
    otherTabs?.postMessage(null);
    await refreshMe();
    return result;
  } finally {
    ownChanges--;
  }
}

export function cookiesBlocked() {
  try {
    document.cookie = "wordrace-probe=1; max-age=10; samesite=lax";
    const kept = document.cookie.includes("wordrace-probe=");
    document.cookie = "wordrace-probe=; max-age=0; samesite=lax";
    return kept && !cookieDropped ? null : COOKIES_BLOCKED;
  } catch {
    return COOKIES_BLOCKED;
  }
}

/**
 * Register or sign in, unless the cookie would be lost.
 * @param {() => Promise<Wire.Registered>} work @param {(token: string) => Promise<unknown>} undo
 */
export async function becomePlayer(work, undo) {
  const blocked = new Problem(400, "cookies_blocked", COOKIES_BLOCKED);
  if (cookiesBlocked()) throw blocked;
  const player = await changePlayer(work);
  if (latest?.me) return player;
  cookieDropped = true;
  await undo(player.token).catch(() => {});
  throw blocked;
}

/**
 * Make a guest, unless this browser has a player. Another tab or device may have changed that.
 * @param {string} [name] for the guest
 * @returns {Promise<boolean>} whether it made one
 */
export async function ensurePlayer(name) {
  const had = latest?.me;
  let begun = false;
  const register = async () => {
    begun = true;
    if (await refreshMe()) return false;
    if (latest?.banned) throw new Problem(403, "banned", banText());
    // The tap was meant for the player who has gone, and they may want to sign in again.
    if (had) throw new Problem(401, "unauthorized", SIGNED_OUT);
    await becomePlayer(() => api.register({ name }), api.erase);
    return true;
  };
  try {
    return await navigator.locks.request(storageKey("register"), register);
  } catch (problem) {
    if (begun) throw problem;
    // There are no locks on plain HTTP, and they are refused where storage is.
    return register();
  }
}
