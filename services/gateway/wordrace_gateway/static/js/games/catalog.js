// The server's catalog of games. Call `loadRules` before anything here.

import { label } from "../lib/format.js";
import { levelOf, ruleTables } from "../lib/rules.js";
import { SHIPPED_LISTINGS, hasModule } from "./shipped.js";

/** @typedef {Wire.GameListing & {id: string}} Listing */

/** Every game that the server runs now, whether or not this release can draw it. @returns {Listing[]} */
export function runningGames() {
  const { games, catalog = {} } = ruleTables();
  // An older gateway sends the tables with no catalog, or passes on an empty one.
  const listings = Object.keys(catalog).length ? catalog : SHIPPED_LISTINGS;
  return Object.entries(listings)
    .filter(([id]) => Object.hasOwn(games, id))
    .map(([id, listing]) => ({ ...listing, id }));
}

/** The running games that this release can draw. Only these are offered for play. */
export const playableGames = () => runningGames().filter(({ id }) => hasModule(id, "game"));

/** @param {string} game @returns {Listing | undefined} nothing if the server doesn't run it now */
export const listingOf = (game) => runningGames().find(({ id }) => id === game);

/**
 * The game that is wanted, or else the first.
 * @template {Listing} Each
 * @param {Each[]} games @param {string | null | undefined} wanted
 */
export const chooseGame = (games, wanted) => games.find(({ id }) => id === wanted) ?? games.at(0);

/** @param {Listing[]} games @returns {[string, string][]} */
export const gameOptions = (games) => games.map(({ id, title }) => [id, title]);

/** A match can be of a game that is not running, so every id has a title. @param {string} game */
export const titleOf = (game) => (listingOf(game) ?? SHIPPED_LISTINGS[game])?.title ?? label(game);

/** The game's title, and then the level's name if it has several. @param {{game: string, level: string}} of */
export function gameTitle({ game, level }) {
  const levels = listingOf(game)?.levels ?? [];
  return levels.length > 1 ? `${titleOf(game)} · ${levelOf(game, level).name}` : titleOf(game);
}

/** @type {Record<string, string>} */
const MODE_NAMES = { challenge: "Race", daily: "Daily", endless: "Endless" };

/** @param {string} mode */
export const modeName = (mode) => MODE_NAMES[mode] ?? label(mode);
