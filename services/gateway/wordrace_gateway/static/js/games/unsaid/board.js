// Draws a board from one state object, and animates the difference from the state before.

import { h, motionReduced, set } from "../../lib/dom.js";
import { FACE_DOWN } from "./position.js";
import { tables } from "./tables.js";

/** @import { Tile } from "./position.js" */
/** @typedef {{columns: Tile[][], lit?: Map<Tile, "fresh" | "repeat">, staying?: Map<Tile, "waiting" | "repeat">, still?: boolean}} BoardState */

export const FALL_MS = 170;

/** @param {HTMLElement} element @param {string} letter */
export function paintTile(element, letter) {
  const kind =
    letter === FACE_DOWN
      ? "down"
      : "AEIOU".includes(letter)
        ? "vowel"
        : tables().letter_points[letter]
          ? "rare"
          : "plain";
  // The letter is drawn by CSS, which keeps a heap of tiles out of a screen reader's way.
  set(element, {
    "data-letter": letter,
    "data-kind": kind,
    "data-bonus": tables().letter_points[letter],
  });
  return element;
}

/** A tile off the board. @param {string} letter */
export const looseTile = (letter) =>
  paintTile(h("span", { class: "tile", "aria-hidden": true, translate: "no" }), letter);

export function createBoard() {
  const well = h("div", { class: "well", "aria-hidden": true });
  const element = h("div", { class: "board", translate: "no", "--size": tables().size }, well);
  /** @type {Map<Tile, HTMLElement>} */
  let drawn = new Map();

  /** @param {BoardState} state */
  function show({ columns, lit, staying, still }) {
    const moving = !still && !motionReduced();
    const before = drawn;
    drawn = new Map();
    for (const [column, tiles] of columns.entries()) {
      for (const [row, tile] of tiles.entries()) {
        const square = before.get(tile) ?? well.appendChild(h("span", "tile"));
        set(paintTile(square, tile.letter), {
          "--column": column,
          "--row": row,
          "data-column": column,
          "data-row": row,
          "data-lit": lit?.get(tile),
          "data-staying": lit?.has(tile) ? null : staying?.get(tile),
        });
        if (moving && !before.has(tile)) {
          const transform = [`translateY(${(row - tables().size) * 100}%)`, "none"];
          square.animate({ transform }, { duration: FALL_MS, easing: "ease-in" });
        }
        drawn.set(tile, square);
        before.delete(tile);
      }
    }
    for (const square of before.values()) {
      set(square, { "data-column": null });
      if (moving)
        square
          .animate({ scale: [1, 1.3], opacity: [1, 0] }, FALL_MS)
          .finished.finally(() => square.remove());
      else square.remove();
    }
  }

  return { element, show };
}

/** The board in words, for screen readers. @param {string[]} columns */
export function rowsText(columns) {
  const height = Math.max(0, ...columns.map((column) => column.length));
  if (!height) return "The board is empty.";
  /** @param {number} row */
  const read = (row) => columns.map((column) => column[row] ?? "blank").join(" ");
  return Array.from({ length: height }, (_, row) => `Row ${row + 1}: ${read(row)}.`).join(" ");
}
