import { h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

/** @param {Child} title @param {...Child} content */
export const panel = (title, ...content) => h("section", "panel", h("h2", {}, title), ...content);

/** @param {Child} title @param {...Child} beside */
export const pageHead = (title, ...beside) =>
  h("header", "page-head", h("h1", {}, title), ...beside);

/** Each row's first cell heads it. @param {string[]} headings @param {(string | number)[][]} rows */
export const table = (headings, rows) =>
  h(
    "div",
    "table-frame",
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((text) => h("th", { scope: "col" }, text)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map(([name, ...cells]) =>
          h(
            "tr",
            {},
            h("th", { scope: "row" }, name),
            cells.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    ),
  );

/** @param {{name: string, multiplier: number, description: string}[]} hands */
export const handsTable = (hands) =>
  table(
    ["Hand", "Worth", "When"],
    hands.map((hand) => [hand.name, `×${hand.multiplier}`, hand.description]),
  );

/** @param {...string} lines */
export const bullets = (...lines) =>
  h(
    "ul",
    {},
    lines.map((line) => h("li", {}, line)),
  );
