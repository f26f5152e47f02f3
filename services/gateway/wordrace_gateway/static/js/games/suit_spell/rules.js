// Suit Spell's part of the rules page. A dagger marks what is ours.

import { h } from "../../lib/dom.js";
import { ruleTables } from "../../lib/rules.js";
import { bullets, handsTable, panel, table } from "../../ui/layout.js";
import { tables } from "./tables.js";

function panels() {
  const { cards, shortest_play: shortest, plays, hands, hints } = tables();
  return [
    panel(
      "The deal",
      bullets(
        `You get ${cards} cards, each with a letter. Lay ${shortest} or more of them to spell a word.`,
        "A play scores its length × its poker hand.",
        `You have ${plays} plays, and the best counts. A non-word costs nothing.`,
        "Your last play, or Done, locks the deal and shows its maximum.",
      ),
    ),
    panel(
      "Hands",
      handsTable(hands),
      h(
        "p",
        {},
        "An ace is high or low, with no wrapping†. One stray card spoils a straight or a flush, so six letters often beat seven.",
      ),
    ),
    panel(
      "Hints",
      table(
        ["Hint", "Cost†", "Tells you"],
        hints.map((hint) => [hint.name, hint.cost, hint.description]),
      ),
      h("p", {}, "The cost comes off every play of the deal, but never takes one below 0†."),
    ),
    panel(
      "Days and streaks",
      bullets(
        "There is one deal a day, by New York's calendar. A play on its own day extends your streak.",
        ...(ruleTables().rules > 1
          ? ["A deal begun before midnight counts for an hour more†."]
          : []),
        "Past deals are in the Archive. They count only in your statistics.",
        "With Pro, the Streak Shield forgives the first day that you miss in each month.",
      ),
    ),
  ];
}

/** @type {import("../types.js").Rules} */
export default { panels, ties: "is shared", published: true };
