// Loads a game's view, and says so when there is none.

import { h } from "../lib/dom.js";
import { label, points } from "../lib/format.js";
import { loadRules } from "../lib/rules.js";
import { homeLink, notice } from "../ui/notices.js";
import { listingOf, titleOf } from "./catalog.js";
import { loadModule } from "./shipped.js";

/** @import { Game } from "./types.js" */

/** @type {Omit<Game, "playerView" | "seatView" | "howToPlay">} */
const DEFAULTS = {
  shared: () => null,
  outcome: () => null,
  boast: (_, { score }) => (score == null ? "No score" : `${points(score)} points`),
  moveText: (move) => label(move.type),
  missText: ({ move }) => label(move.type),
  hasPlayed: ({ moves, score }) => moves > 0 && score != null,
  keys: [],
};

/**
 * Loads the rules too, since a view draws from its tables.
 * @param {string} game
 * @returns {Promise<Game | null>} null if this release has no view of it, or the server isn't running it
 */
export async function loadGame(game) {
  const [view] = await Promise.all([loadModule(game, "game"), loadRules()]);
  return view && listingOf(game) ? { ...DEFAULTS, ...view } : null;
}

const reloadButton = () =>
  h("button", { class: "button primary", onclick: () => location.reload() }, "Reload");

/** The screen for a page that has no game to offer. */
export const noGames = () =>
  notice(
    "SOON",
    "No game is on offer",
    "This version of the site has none of the games that are running. Reloading may bring them.",
    reloadButton(),
  );

/** The screen for a game that `loadGame` can't give. @param {string} game */
export const noView = (game) =>
  notice(
    "SOON",
    `${titleOf(game)} can't be shown here`,
    "This version of the site can't draw that game. If it is new, reloading may bring it.",
    reloadButton(),
    homeLink(),
  );
