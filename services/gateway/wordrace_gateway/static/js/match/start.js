// Ways into a match. Each makes a guest first, if the browser has no player.

import { Problem, api } from "../lib/api.js";
import { pref } from "../lib/prefs.js";
import { go } from "../lib/router.js";
import { ensurePlayer } from "../lib/session.js";

/** @typedef {{game: string, level: string}} Table */

const MAX_OPEN_MATCHES = 50;
// The second is what a game worker from the release before says during an upgrade.
const TOO_NEW = ["not_switched_on", "internal_fault"];

export const STANDARD_CLOCK_S = 240;
export const STRENGTHS = /** @type {const} */ (["novice", "adept", "master"]);

/** Nothing unless it is a house bot. @param {Wire.Player} player */
export const strengthOf = ({ id }) => STRENGTHS.find((each) => id === `house${each}`);

/** @param {() => Promise<Wire.Match>} ask @param {{replace?: boolean}} [options] */
async function enter(ask, options) {
  await ensurePlayer();
  await go(`/m/${(await ask()).id}`, options);
}

/** @param {Wire.NewMatch} body */
export const startMatch = (body) => enter(() => api.newMatch(body));

/** A fair view and a manual start are only defaults, and give way on a site that has yet to switch them on. @param {Wire.NewMatch} body */
export const startChallenge = (body) =>
  startMatch(body).catch((problem) => {
    const tooNew = problem instanceof Problem && TOO_NEW.includes(problem.code);
    if (!tooNew || body.invite?.length || body.best_of) throw problem;
    return startMatch({ ...body, view: "open", start: "auto" });
  });

/** @param {Table} table @param {{replace?: boolean}} [options] */
export const quickMatch = ({ game, level }, options) =>
  enter(() => api.quickMatch({ game, level }), options);

/** @param {Table} table @param {{replace?: boolean}} [options] */
export function raceBot({ game, level }, options) {
  const strength = STRENGTHS.find((each) => each === pref("bot")) ?? "adept";
  return enter(() => api.newMatch({ game, level, mode: "challenge", bots: [strength] }), options);
}

/** Carry on with this level's Endless game, or else begin one. @param {Table} table */
export const playEndless = ({ game, level }) =>
  enter(async () => {
    // The list is a convenience, so a game can begin without it.
    const open = await api.myMatches({ state: "open", limit: MAX_OPEN_MATCHES }).catch(() => null);
    const begun = open?.matches.find(
      (each) => each.mode === "endless" && each.game === game && each.level === level,
    );
    // The list can lag a moment behind a game that has just ended.
    const match = begun && (await api.match(begun.id));
    return match?.status === "playing" ? match : api.newMatch({ game, level, mode: "endless" });
  });
