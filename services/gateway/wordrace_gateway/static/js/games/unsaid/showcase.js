// Unsaid on the home page and on its Daily's page.

import { h } from "../../lib/dom.js";
import { icon } from "../../ui/icons.js";
import { panel } from "../../ui/layout.js";
import { tiles } from "../../ui/notices.js";
import { looseTile } from "./board.js";

/** @type {import("../types.js").Showcase} */
export default {
  blurb: "Drop letters, spell words, set off chains.",

  showpiece() {
    const falling = looseTile("E");
    falling.classList.add("falling");
    const columns = ["WT", "OR", "RA", "DC"].map((letters) =>
      h("span", {}, [...letters].map(looseTile)),
    );
    return h("div", "showpiece drops", columns, h("span", {}, looseTile("S"), falling));
  },

  daily: {
    text: "Everyone gets the same letters. Spell the word of the day for a bonus.",
    picture: ({ notices: { word_of_the_day: word } }) => word && tiles(word),
  },
  endless: {
    text: "No clock and no rival. Play until the board is full, and come back to it any time.",
  },

  dailyNotice: ({ notices: { word_of_the_day: word } }) =>
    word &&
    panel(
      "Word of the day",
      tiles(word),
      h(
        "p",
        {},
        "Spell it across or down, in a Daily or in Endless. The bonus grows with each day in a row.",
      ),
    ),

  dailyNote(today, level) {
    const prize = today.prizes.find((each) => each.game === "unsaid" && each.level === level);
    if (!prize) return null;
    return h(
      "p",
      "quiet",
      prize.paid
        ? [icon("check"), ` Word found: day ${prize.streak_day} in a row.`]
        : `Find the word for day ${prize.streak_day} in a row.`,
    );
  },
};
