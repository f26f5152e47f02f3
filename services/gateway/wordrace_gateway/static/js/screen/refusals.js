// Why a screen or an overlay can't show its club.

/** @import { Refused } from "./feed.js" */

/**
 * A private club answers a wrong key just as a missing club does, so the words allow for both.
 * @param {Refused} refused
 */
export function refusalText({ reason, name }) {
  const keyed = new URLSearchParams(location.search).has("key");
  if (reason === "unknown_code") return "No club has this code. A host may have replaced it.";
  if (reason === "shut") return "A moderator has closed this club.";
  if (reason === "lost")
    return keyed
      ? "This screen's key no longer works. A host has replaced it, or the club has gone."
      : "This browser is no longer a member's, or the club has gone.";
  if (reason === "wrong_key")
    return name
      ? "That is not this club's screen key. A host may have replaced it."
      : "No club has this address and this key. A host may have replaced the key.";
  return name
    ? "This club is private, so its screen needs a key."
    : "If there is a club at this address, it is private, and its screen needs a key.";
}
