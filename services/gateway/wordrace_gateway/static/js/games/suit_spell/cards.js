// Playing cards. A suit is told by its shape and its name, as well as its colour.

import { h, svg } from "../../lib/dom.js";

/** @type {Record<string, [name: string, outline: string]>} */
const SUITS = {
  S: [
    "spades",
    "M12 1C9 6 2 9 2 14.5c0 4.5 6 6 8.8 2.3C10.6 20 9.5 22 8 23h8c-1.5-1-2.6-3-2.8-6.2C16 20.5 22 19 22 14.5 22 9 15 6 12 1z",
  ],
  H: [
    "hearts",
    "M12 23C9 17 1.5 13.5 1.5 7.5 1.5 1 10 0 12 6.5 14 0 22.5 1 22.5 7.5 22.5 13.5 15 17 12 23z",
  ],
  D: ["diamonds", "M12 .5Q16 7 21 12 16 17 12 23.5 8 17 3 12 8 7 12 .5z"],
  C: [
    "clubs",
    "M8.5 9.7a5 5 0 1 1 7 0 5 5 0 1 1-2.4 6.5C13.3 20 14.5 22 16 23H8c1.5-1 2.7-3 2.9-6.8A5 5 0 1 1 8.5 9.7z",
  ],
};
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

/** @param {string} suit */
const pip = (suit) =>
  svg("svg", { class: "pip", viewBox: "0 0 24 24" }, svg("path", { d: SUITS[suit][1] }));

/** @param {Wire.Card} card */
const cardName = ({ card: [rank, suit], letter }) =>
  `${letter}, ${RANK_NAMES[rank] ?? rank} of ${SUITS[suit][0]}`;

/** @param {Wire.Card} card */
export function cardFace(card) {
  const [rank, suit] = card.card;
  const corner = () => h("span", "corner", rank === "T" ? "10" : rank, pip(suit));
  return h(
    "span",
    {
      class: `card ${SUITS[suit][0]}${"JQK".includes(rank) ? " court" : ""}`,
      role: "img",
      translate: "no",
      "aria-label": cardName(card),
    },
    h("span", "face", corner(), pip(suit), h("b", {}, card.letter), corner()),
  );
}

export const cardBack = () => h("span", "card back", h("span", "face"));

/** Some of the deal's cards, side by side. @param {Wire.Card[]} deal @param {number[]} [indexes] */
export const spread = (deal, indexes = [...deal.keys()]) =>
  h(
    "div",
    "spread",
    indexes.map((index) => cardFace(deal[index])),
  );
