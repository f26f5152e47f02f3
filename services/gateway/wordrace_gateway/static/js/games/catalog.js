// The games on offer. A new game is one more entry here, and a folder with its `Game`.

import { reloadRelease } from "../lib/router.js";
import { levelOf, tablesOf } from "../lib/rules.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Intent } from "../match/connection.js" */

/**
 * @typedef {object} PlayerView the caller's own seat
 * @property {HTMLElement} element
 * @property {(match: Wire.Match, seat: Wire.Seat, pending: Wire.Move[]) => void} update
 * @property {() => Promise<void>} settled resolves when its animations have played
 * @property {(error: Wire.Error) => void} refused
 *
 * @typedef {object} SeatView any seat, for a rival, a spectator or a replay
 * @property {HTMLElement} element
 * @property {(match: Wire.Match, seat: Wire.Seat) => void} update
 *
 * @typedef {object} Game all that the race screens need of a game
 * @property {(send: (intent: Intent) => void, signal: AbortSignal, script?: Partial<Wire.Seat>) => PlayerView} playerView
 *   `script` is where a lesson ends. A view that has one asks the server nothing.
 * @property {(signal: AbortSignal) => SeatView} seatView
 * @property {(match: Wire.Match) => Child} shared what lies on the table for every seat
 * @property {(match: Wire.Match, seat: Wire.Seat) => Child} outcome a finished seat's play
 * @property {(match: Wire.Match, seat: Wire.Seat) => string} boast text to share, which spoils nothing
 * @property {(move: Record<string, any>, seat?: Wire.Seat) => string} moveText `seat` is as it stood after
 * @property {() => string[]} howToPlay
 * @property {[keys: string, effect: string][]} keys
 */

/**
 * @typedef {object} Listing
 * @property {string} title
 * @property {string} blurb
 * @property {Wire.Match["mode"][]} modes
 * @property {boolean} anytimeClock an anytime challenge is played against the clock
 * @property {boolean} archive past Dailies stay open
 * @property {() => Promise<{default: Game}>} load
 */

/** @type {Record<string, Listing>} */
export const GAMES = {
  unsaid: {
    title: "Unsaid",
    blurb: "Drop letters, spell words, set off chains.",
    modes: ["challenge", "daily", "endless"],
    anytimeClock: true,
    archive: false,
    load: () => import("./unsaid/game.js"),
  },
  suit_spell: {
    title: "Suit Spell",
    blurb: "Spell a word that is also a poker hand.",
    modes: ["challenge", "daily"],
    anytimeClock: false,
    archive: true,
    load: () => import("./suit_spell/game.js"),
  },
};

/** @param {string} game */
export const loadGame = async (game) => (await GAMES[game].load().catch(reloadRelease)).default;

/** `wanted` if it is a game, or else the first. @param {string | null} wanted */
export const gameOf = (wanted) =>
  wanted && Object.hasOwn(GAMES, wanted) ? wanted : Object.keys(GAMES)[0];

/** @returns {[string, string][]} */
export const gameOptions = () => Object.entries(GAMES).map(([id, { title }]) => [id, title]);

/** "Unsaid · Hard", or the title alone for a game of one level. @param {{game: string, level: string}} of */
export function gameTitle({ game, level }) {
  const { title } = GAMES[game];
  return tablesOf(game).levels.length > 1 ? `${title} · ${levelOf(game, level).name}` : title;
}

export const MODE_NAMES = { challenge: "Race", daily: "Daily", endless: "Endless" };
