// Suit Spell, as the race screens see it.

import { h, redraw } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { tagName } from "../../lib/rules.js";
import { cardBack, spread } from "./cards.js";
import { playerView } from "./player.js";
import { answer, outcome, playList } from "./plays.js";
import { tables } from "./tables.js";

const BAR_SQUARES = 5;

/** @type {import("../types.js").GameView} */
export default {
  playerView,
  outcome,
  answer,

  seatView() {
    const element = h("div", "suit-spell-panel");
    return {
      element,
      update: ({ deal = [] }, seat) =>
        redraw(element, [seat.plays, seat.plays_left, seat.finished], () => [
          playList(seat),
          seat.best_play && spread(deal, seat.best_play.cards),
        ]),
    };
  },

  shared: ({ deal = [] }) =>
    h(
      "div",
      "baize",
      deal.length
        ? spread(deal)
        : [
            h("div", "spread", Array.from({ length: tables().cards }, cardBack)),
            h("p", {}, "Face down until every player has seen it"),
          ],
    ),

  // Shares of the maximum only: a score would give away the length and the hand.
  boast(_, { plays = [], score, max_score: maximum, hints_taken: hints = [] }) {
    if (score == null || !maximum) return "No play made";
    const filled = plays.map((play) => Math.floor((BAR_SQUARES * play.score) / maximum));
    const lines = filled.map((count) => "🟩".repeat(count) + "⬜".repeat(BAR_SQUARES - count));
    const verdict =
      score === maximum ? "Perfect!" : `${Math.round((100 * score) / maximum)}% of the best`;
    return [
      `${verdict}${hints.length ? ` with ${plural(hints.length, "hint")}` : ""}`,
      ...lines,
    ].join("\n");
  },

  moveText(move, seat) {
    const play = seat?.plays?.at(-1);
    if (move.type === "play") return play ? `${play.word} for ${play.score}` : "";
    return { hint: "Hint", done: "Done", resign: "Resign" }[String(move.type)] ?? "";
  },

  missText({ move, words }, { seat }, { best_plays: best = [], seats }) {
    const hand = best.find((play) => `${play.cards}` === `${move.cards}`)?.hand;
    const played = seats[seat].plays?.some((play) => words.includes(play.word));
    return [hand && tagName("suit_spell", hand), played && "with other cards"]
      .filter(Boolean)
      .join(", ");
  },

  howToPlay: () => [
    `Tap or type ${tables().shortest_play} to ${tables().cards} cards to spell a word.`,
    "It scores its length times its poker hand. One stray card spoils a straight or a flush.",
    `You have ${tables().plays} plays, and the best one counts.`,
  ],
  keys: [
    ["A–Z", "Lay a card by its letter"],
    ["1–7", "Lay or take back a card by its place"],
    ["Backspace", "Take one back"],
    ["Esc", "Clear the rail"],
    ["Enter", "Play"],
  ],
};
