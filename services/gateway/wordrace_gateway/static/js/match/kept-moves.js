// Keeps a match's unconfirmed moves on the device, so that they outlive the page.

import { storageKey } from "../lib/site.js";

const MAX_MATCHES = 8;

/** @typedef {[matchId: string, playerId: string, moves: Wire.Move[]]} Kept */

/** The oldest first. @returns {Kept[]} */
function stored() {
  try {
    /** @type {Kept[]} */
    const all = JSON.parse(localStorage.getItem(storageKey("moves")) ?? "[]");
    return all.filter(([, , moves]) => moves.every((move) => Number.isInteger(move.n)));
  } catch {
    return [];
  }
}

/** @param {string} matchId @param {string} playerId */
export const keptMoves = (matchId, playerId) =>
  stored().find(([match, player]) => match === matchId && player === playerId)?.[2] ?? [];

/**
 * @param {string} matchId @param {string} playerId @param {Wire.Move[]} moves
 * @returns {boolean} false where storage is switched off or full
 */
export function keepMoves(matchId, playerId, moves) {
  const all = stored().filter(([match, player]) => match !== matchId || player !== playerId);
  if (moves.length) all.push([matchId, playerId, moves]);
  try {
    localStorage.setItem(storageKey("moves"), JSON.stringify(all.slice(-MAX_MATCHES)));
    return true;
  } catch {
    return false;
  }
}
