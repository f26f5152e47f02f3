// A seat's plays, as a list and as a final spread of cards.

import { h } from "../../lib/dom.js";
import { points } from "../../lib/format.js";
import { tagName } from "../../lib/rules.js";
import { figure } from "../../ui/players.js";
import { spread } from "./cards.js";
import { playSum, tables } from "./tables.js";

/** One line for each play: made, face down or still to come. @param {Wire.Seat} seat */
export function playList({ plays = [], plays_left: left = 0, hidden, finished }) {
  const lines = Array.from({ length: tables().plays }, (_, index) => {
    const play = plays[index];
    if (play)
      return h(
        "li",
        "made",
        h("strong", {}, play.word),
        h("span", {}, tagName("suit_spell", play.hand)),
        h("b", {}, play.score),
      );
    if (hidden && index < tables().plays - left)
      return h("li", "face-down", h("span", {}, "Played"));
    return h("li", {}, h("span", {}, finished ? "–" : `Play ${index + 1}`));
  });
  return h("ol", { class: "plays", "aria-label": "Plays" }, lines);
}

/** @param {Wire.Match} match @param {Wire.Seat} seat */
export function outcome({ deal = [], you }, seat) {
  const { best_play: best, max_score: maximum, score } = seat;
  if (seat.hidden) return h("p", "quiet", "The cards stay hidden until the day is over.");
  return h(
    "div",
    "stack locked",
    h(
      "h2",
      {},
      seat.seat === you ? "Your best play" : [h("bdi", {}, seat.player.name), "'s best play"],
    ),
    h(
      "div",
      "baize",
      best ? spread(deal, best.cards) : spread(deal),
      h("p", {}, best ? `${playSum(best, seat.hints_taken)} = ${best.score}` : "No play was made."),
    ),
    h(
      "dl",
      "figures",
      figure("Score", points(score)),
      figure("Maximum", points(maximum)),
      Boolean(maximum) &&
        score != null &&
        figure(
          "Of the best",
          score === maximum ? "Perfect!" : `${Math.round((100 * score) / (maximum ?? 1))}%`,
        ),
    ),
  );
}
