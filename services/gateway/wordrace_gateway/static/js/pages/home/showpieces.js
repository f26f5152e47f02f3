// A picture of each game, made from its own pieces.

import { cardFace } from "../../games/suit_spell/cards.js";
import { looseTile } from "../../games/unsaid/board.js";
import { h, set } from "../../lib/dom.js";

/** @type {Record<string, () => HTMLElement>} */
export const SHOWPIECES = {
  unsaid() {
    const falling = looseTile("E");
    falling.classList.add("falling");
    const columns = ["WT", "OR", "RA", "DC"].map((letters) =>
      h("span", {}, [...letters].map(looseTile)),
    );
    return h("div", "showpiece drops", columns, h("span", {}, looseTile("S"), falling));
  },
  suit_spell() {
    const cards = [..."SPELL"].map((letter, index) => {
      const card = cardFace({ card: ["TS", "JH", "QC", "KD", "AS"][index], letter });
      set(card, { "--index": index });
      return card;
    });
    return h("div", { class: "showpiece fan", "aria-hidden": true }, cards);
  },
};
