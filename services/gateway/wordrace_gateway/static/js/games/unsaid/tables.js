import { tablesOf } from "../../lib/rules.js";

/** @import { Named } from "../../lib/rules.js" */

/**
 * @typedef {object} UnsaidTables
 * @property {number} size
 * @property {number} queue
 * @property {number} holds
 * @property {(Named & {hints: Record<string, number>})[]} levels
 * @property {Record<string, number>} letters
 * @property {number} familiar_length
 * @property {{length: number, points: number}[]} lengths
 * @property {Record<string, number>} letter_points
 * @property {number} full_row_multiplier
 * @property {{id: string, name: string, chain: number}[]} chains
 * @property {number} streak_length
 * @property {(Named & {multiplier: number})[]} hands
 * @property {{tiles: number, multiplier: number}} clean_sweep
 * @property {{streak_day: number, across: number, down: number}[]} word_of_the_day
 */

export const tables = () =>
  /** @type {UnsaidTables} */ (/** @type {unknown} */ (tablesOf("unsaid")));

/** @param {string | null} id */
export const handOf = (id) => tables().hands.find((hand) => hand.id === id);
