import { tablesOf } from "../../lib/rules.js";

/** @import { Named } from "../../lib/rules.js" */

/**
 * @typedef {object} SuitSpellTables
 * @property {number} cards
 * @property {number} shortest_play
 * @property {number} plays
 * @property {(Named & {multiplier: number})[]} hands
 * @property {(Named & {id: "vowels" | "max_score", cost: number})[]} hints
 */

export const tables = () =>
  /** @type {SuitSpellTables} */ (/** @type {unknown} */ (tablesOf("suit_spell")));

/** "6 letters × 5 Straight", less the cost of any hints. @param {{word: string, hand: string}} play @param {string[]} [taken] */
export function playSum({ word, hand }, taken = []) {
  const { name, multiplier } = tables().hands.find((each) => each.id === hand) ?? tables().hands[0];
  const cost = tables().hints.reduce(
    (sum, hint) => sum + (taken.includes(hint.id) ? hint.cost : 0),
    0,
  );
  return `${word.length} letters × ${multiplier} ${name}${cost ? ` − ${cost} for hints` : ""}`;
}
