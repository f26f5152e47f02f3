// The way to the form for a challenge, which is fetched when it is first wanted.

import { reloadRelease } from "../lib/router.js";
import { button } from "../ui/controls.js";

/**
 * @typedef {object} Wish what the form starts from
 * @property {string} [game] @property {string} [level]
 * @property {Wire.Player[]} [rivals] with none, the challenge is sent as a link
 * @property {string[]} [games] the only ones that the rival plays
 */

/** @param {Wish} wish */
export const openChallenge = async (wish) =>
  (await import("./challenge-form.js").catch(reloadRelease)).challengeForm(wish);

/** @param {string} style @param {Wish} wish */
export const challengeButton = (style, wish, text = "Challenge") =>
  button(style, text, () => openChallenge(wish));
