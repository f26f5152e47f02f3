// Unsaid, as the race screens see it.

import { fill, h, redraw, set, verbatim } from "../../lib/dom.js";
import { plural, points } from "../../lib/format.js";
import { whenOut } from "../../match/reveal.js";
import { figure } from "../../ui/players.js";
import { looseTile, paintTile, rowsText } from "./board.js";
import { dropSum, stepSum } from "./combo.js";
import { wordChips } from "./notes.js";
import { createPlayback } from "./playback.js";
import { playerView } from "./player.js";
import { tables } from "./tables.js";

/** @import { GameView } from "../types.js" */

const WORDS_SHOWN = 40;

/** @param {Record<string, any>} drop @param {Wire.Seat} seat as it stood before */
const letterOf = (drop, seat) => (drop.held ? seat.held : seat.current) ?? "";

/** @type {GameView["seatView"]} */
function seatView(signal) {
  const flash = h("div", { class: "flash", "aria-hidden": true });
  /** @param {import("./combo.js").Sum | null} sum */
  const show = (sum) =>
    sum &&
    fill(
      flash,
      h(
        "p",
        {},
        h("strong", { translate: "no" }, `${sum.title} +${points(sum.points)}`),
        h("span", {}, sum.terms.slice(1).join(" ")),
      ),
    );
  const playback = createPlayback(signal, {
    step: (step) => show(stepSum(step)),
    drop: (drop) => show(dropSum(drop)),
  });
  const caption = h("div", "caption");
  const ghost = h("span", { class: "tile ghost", hidden: true });
  playback.element.append(flash, ghost);
  return {
    element: h("div", "unsaid-panel", playback.element, caption),
    update(match, seat, missed) {
      const { current, queue = "", held, letters_left: left, hidden } = seat;
      playback.update(seat);
      const column = missed?.column;
      set(ghost, { hidden: !missed, "--column": column, "--row": seat.columns?.[column]?.length });
      if (missed) paintTile(ghost, letterOf(missed, seat));
      set(playback.element, { role: "img", "aria-label": rowsText(seat.columns ?? []) });
      redraw(caption, [current, queue, held, left, hidden], () =>
        hidden
          ? h("small", {}, `Comes out ${whenOut(match)}`)
          : [
              [...(current ?? ""), ...queue].map(looseTile),
              held && [h("small", {}, "holds"), looseTile(held)],
              h("small", "left", `${points(left)} left`),
            ],
      );
    },
  };
}

/** @type {GameView} */
export default {
  playerView,
  seatView,
  shared: ({ word_of_the_day: word }) =>
    word &&
    h("p", "prize", h("span", "note-name", "Word of the day"), h("b", { translate: "no" }, word)),

  outcome(match, { said = [], hidden, word_found: found, player, seat }) {
    if (hidden) return h("p", "quiet", `The words come out ${whenOut(match)}.`);
    const byLength = said.toSorted((a, b) => b.length - a.length);
    return h(
      "div",
      "stack",
      h("h2", {}, seat === match.you ? "Your words" : [h("bdi", {}, player.name), "'s words"]),
      h(
        "dl",
        "figures",
        figure("Words", points(said.length)),
        figure("Longest", verbatim(byLength[0] ?? "–")),
        match.word_of_the_day &&
          figure(`Word of the day, ${found ? "found" : "missed"}`, verbatim(match.word_of_the_day)),
      ),
      said.length > 0 && wordChips(byLength.slice(0, WORDS_SHOWN)),
    );
  },

  hasPlayed: ({ columns = [], said = [] }) => columns.some(Boolean) || said.length > 0,

  boast: (_, { score, said = [], word_found: found }) =>
    `${points(score)} points from ${plural(said.length, "word")}${found ? ", with the word of the day ⭐" : ""}`,

  moveText(move, seat) {
    if (move.type !== "drop")
      return { hold: "Hold", hint: "Hint", resign: "Resign" }[String(move.type)] ?? "";
    const words = seat?.last?.steps.flatMap((step) => step.words.map((word) => word.word)) ?? [];
    const letter = seat?.last_letter ?? (move.held ? "The held letter" : "A drop");
    return `${letter} in column ${move.column + 1}${words.length ? `: ${words.join(", ")} +${points(seat?.last?.points)}` : ""}`;
  },

  missText: ({ move }, seat) =>
    `${move.held ? "the held " : ""}${letterOf(move, seat)} in column ${move.column + 1}`,

  howToPlay: () => [
    "Tap a column to drop each letter. Everyone gets the same ones.",
    `Spell ${tables().lengths[0].length} or more letters across or down, and the word clears.`,
    "Long words and chains score big. A word scores only once.",
  ],
  keys: [
    ["1–7", "Drop in a column"],
    ["← → ↓", "Choose a column, and drop"],
    ["H", "Hold, or use the held letter"],
    ["T", "Take a hint"],
  ],
};
