// A list whose rows keep their elements, so that the styles can slide each to its new place.

import { h, set } from "../lib/dom.js";

/** @template Item @typedef {{element: HTMLElement, update: (item: Item) => void, remove?: () => void}} Row */

/**
 * A row is told its place as `--at`, and the list its length as `--rows`.
 * @template Item
 * @param {string} className @param {string} label
 * @param {(item: Item) => number} keyOf @param {(item: Item) => Row<Item>} makeRow
 */
export function movingRows(className, label, keyOf, makeRow) {
  const element = h("ol", { class: className, "aria-label": label });
  /** @type {Map<number, Row<Item>>} */
  let rows = new Map();

  /** @param {HTMLElement} row @param {Element | null} next */
  function place(row, next) {
    // `moveBefore` keeps a slide that is under way, and `insertBefore` cuts it short.
    const list = /** @type {any} */ (element);
    if (row.isConnected && list.moveBefore) list.moveBefore(row, next);
    else element.insertBefore(row, next);
  }

  /** @param {Item[]} items */
  function show(items) {
    const before = rows;
    const first = !before.size;
    rows = new Map(items.map((item) => [keyOf(item), before.get(keyOf(item)) ?? makeRow(item)]));
    for (const [key, row] of before) {
      if (rows.has(key)) continue;
      row.element.remove();
      row.remove?.();
    }
    let moved = false;
    for (const [at, [key, row]] of [...rows].entries()) {
      // A newcomer climbs in from below the list.
      if (!before.has(key)) set(row.element, { "--at": first ? at : items.length });
      if (element.children[at] === row.element) continue;
      place(row.element, element.children[at] ?? null);
      moved = true;
    }
    // Reading the layout fixes where each row starts from.
    if (moved && !first) element.getBoundingClientRect();
    set(element, { "--rows": items.length });
    for (const [at, row] of [...rows.values()].entries()) {
      set(row.element, { "--at": at });
      row.update(items[at]);
    }
  }

  return { element, show };
}
