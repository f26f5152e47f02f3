// A list whose rows keep their elements, so that the styles can slide each to its new place.

import { h, motionReduced, set } from "../lib/dom.js";

const LEAVE_MS = 650;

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

  /** @param {HTMLElement} row @param {number} at */
  function slideOut(row, at) {
    set(row, { "--at": at, "aria-hidden": true });
    row.animate({ opacity: 0 }, { duration: LEAVE_MS, easing: "ease-in", fill: "forwards" });
    setTimeout(() => row.remove(), LEAVE_MS);
  }

  /**
   * A row that drops below `count` slides out. One that is gone from `all` goes at once.
   * @param {Item[]} all @param {number} [count] how many of them are shown
   */
  function show(all, count = all.length) {
    const items = all.slice(0, count);
    const before = rows;
    const first = !before.size;
    rows = new Map(items.map((item) => [keyOf(item), before.get(keyOf(item)) ?? makeRow(item)]));
    for (const [key, row] of before) {
      if (rows.has(key)) continue;
      const overtaken = all.some((item) => keyOf(item) === key);
      if (overtaken && !motionReduced()) slideOut(row.element, items.length);
      else row.element.remove();
      row.remove?.();
    }
    let moved = false;
    for (const [at, [key, row]] of [...rows].entries()) {
      // A newcomer climbs in from below the list.
      if (!before.has(key)) {
        set(row.element, { "--at": first ? at : items.length });
        row.update(items[at]);
      }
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
