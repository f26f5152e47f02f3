// The rules' tables. Every name and number on a page comes from here.

import { api } from "./api.js";
import { label } from "./format.js";

/** @typedef {{id: string, name: string, description: string}} Named */
/** @typedef {{levels: Named[], tags?: Record<string, string>}} Tables what every game's tables hold */

/** @type {Wire.RuleTables | undefined} */
let loaded;
/** @type {Promise<Wire.RuleTables> | undefined} */
let asking;

export async function loadRules() {
  loaded ??= await (asking ??= api.rules().finally(() => (asking = undefined)));
}

/** Only after `loadRules`. */
export const ruleTables = () => /** @type {Wire.RuleTables} */ (loaded);

/** Only for a game that the server runs. @param {string} game */
export const tablesOf = (game) => /** @type {Tables} */ (ruleTables().games[game]);

/** The name of a feat, which may be of a game that is not running. @param {string} game @param {string} id */
export const tagName = (game, id) => tablesOf(game)?.tags?.[id] ?? label(id);

/** @param {string} game @returns {[string, string][]} */
export const levelOptions = (game) => tablesOf(game).levels.map(({ id, name }) => [id, name]);

/** `wanted` if the game has it, or else its first. @param {string} game @param {string | null} wanted */
export function levelOf(game, wanted) {
  const { levels } = tablesOf(game);
  return levels.find((level) => level.id === wanted) ?? levels[0];
}
