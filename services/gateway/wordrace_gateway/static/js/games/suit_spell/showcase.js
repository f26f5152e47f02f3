// Suit Spell on the home page and in the Archive.

import { h, set } from "../../lib/dom.js";
import { cardBack, cardFace } from "./cards.js";
import { tables } from "./tables.js";

/** @type {import("../types.js").Showcase} */
export default {
  blurb: "Spell a word that is also a poker hand.",

  showpiece() {
    const cards = [..."SPELL"].map((letter, index) => {
      const card = cardFace({ card: ["TS", "JH", "QC", "KD", "AS"][index], letter });
      set(card, { "--index": index });
      return card;
    });
    return h("div", { class: "showpiece fan", "aria-hidden": true }, cards);
  },

  daily: {
    name: "Today",
    text: "One deal a day, and three plays to find its best word.",
    picture: () =>
      h("div", "baize", h("div", "spread", Array.from({ length: tables().cards }, cardBack))),
    action: "Today's deal",
  },
  dailyNoun: "deal",
};
