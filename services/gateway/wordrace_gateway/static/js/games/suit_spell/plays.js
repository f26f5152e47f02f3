// A seat's plays, as a list and as a final spread of cards.

import { h } from "../../lib/dom.js";
import { points } from "../../lib/format.js";
import { tagName } from "../../lib/rules.js";
import { whenOut } from "../../match/reveal.js";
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
        h("strong", { translate: "no" }, play.word),
        h("span", {}, tagName("suit_spell", play.hand)),
        h("b", {}, play.score),
      );
    if (hidden && index < tables().plays - left)
      return h("li", "face-down", h("span", {}, "Played"));
    return h("li", {}, h("span", {}, finished ? "–" : `Play ${index + 1}`));
  });
  return h("ol", { class: "plays", "aria-label": "Plays" }, lines);
}

/** @param {Wire.Match} match */
export function answer({ best_plays: plays = [] }) {
  if (!plays.length) return null;
  const words = [...new Set(plays.map((play) => play.word))];
  const [first, ...others] = words.map((word) => h("b", { translate: "no" }, word));
  return h(
    "p",
    "answer",
    "The best word was ",
    first,
    `: ${playSum(plays[0])} = ${plays[0].score}.`,
    others.length > 0 && [
      " It ties with ",
      ...others.flatMap((word, at) => (at ? [", ", word] : word)),
      ".",
    ],
  );
}

/** Each other seat's best word. @param {Wire.Match} match @param {Wire.Seat} shown */
function rivalsWords({ seats, you }, shown) {
  const rows = seats
    .filter((seat) => seat.seat !== shown.seat && !seat.hidden && seat.best_play)
    .map(({ player, best_play: best, seat }) =>
      h(
        "li",
        {},
        seat === you ? "You" : h("bdi", {}, player.name),
        " played ",
        h("b", { translate: "no" }, best?.word),
        ` for ${best?.score}.`,
      ),
    );
  return rows.length > 0 && h("ul", { class: "rivals-words", "aria-label": "Other words" }, rows);
}

/** @param {Wire.Match} match @param {Wire.Seat} seat */
function revealed(match, seat) {
  const what = match.capacity > 1 ? "The best word and your rivals' come" : "The best word comes";
  if (!match.seed) return h("p", "quiet", `${what} out ${whenOut(match)}.`);
  return [answer(match), rivalsWords(match, seat)];
}

/** @param {Wire.Match} match @param {Wire.Seat} seat */
export function outcome(match, seat) {
  const { deal = [], you } = match;
  const { best_play: best, max_score: maximum, score } = seat;
  if (seat.hidden) return h("p", "quiet", `The cards come out ${whenOut(match)}.`);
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
    revealed(match, seat),
  );
}
