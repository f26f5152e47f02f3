// Beside the board: the word of the day, the streak and the words already said.

import { h, redraw, unseen, verbatim } from "../../lib/dom.js";
import { dialog } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { handsTable } from "../../ui/layout.js";
import { handsInReach } from "./streak.js";
import { tables } from "./tables.js";

const STREAK_SHOWN = 4;
const SAID_SHOWN = 60;

/** @param {string[]} words */
export const wordChips = (words) =>
  h(
    "ul",
    { class: "chips", translate: "no" },
    words.map((word) => h("li", {}, word)),
  );

/** @param {string[]} said */
function streakNote(said) {
  const { streak_length: shortest, size } = tables();
  const streak = said.filter((word) => word.length >= shortest);
  if (!streak.length) return h("p", "quiet", `Words of ${shortest}+ letters build to a hand`);
  const lengths = Array.from({ length: size - shortest + 1 }, (_, index) => shortest + index);
  const reach = handsInReach(streak, lengths);
  // A step gets one hand: the highest, and among equals the later in the table.
  const hands = tables().hands.toSorted((a, b) => a.multiplier - b.multiplier);
  /** @type {Map<string, string>} */
  const best = new Map();
  for (const { id, name, multiplier } of hands.reverse()) {
    for (const { length, initial, ending } of reach.filter((goal) => goal.hand === id)) {
      const need = length ? `${length} letters` : initial ? `${initial}…` : `…${ending}`;
      if (!best.has(need)) best.set(need, `${name} ×${multiplier}`);
    }
  }
  // A phone has room for one, and a length is the easiest to aim for.
  const goals = [...best]
    .sort(([a], [b]) => Number(a.includes("…")) - Number(b.includes("…")))
    .map(([need, hand]) => h("li", {}, `${need} → `, h("b", {}, hand)));
  const beads = streak
    .slice(-STREAK_SHOWN)
    .map((word) => h("li", {}, h("span", {}, `${word} `), h("b", {}, word.length)));
  return [
    h("ol", { class: "beads", translate: "no" }, beads),
    h("ul", { class: "goals", "aria-label": "The next word could make" }, goals),
  ];
}

export function createNotes() {
  /** @type {string[]} */
  let said = [];
  const prize = h("p", "prize");
  const streak = h("div", "note-body");
  const recent = h("div", "note-body");
  const all = () =>
    dialog(
      "Words already said",
      said.length ? wordChips(said.toSorted()) : h("p", {}, "None yet."),
    );
  const count = h("button", { class: "note-name", type: "button", onclick: all });
  const listHands = () => dialog("Bonus hands", handsTable(tables().hands));
  const hands = h(
    "button",
    { class: "note-name", type: "button", onclick: listHands },
    "Streak",
    unseen(": list the hands"),
  );
  const element = h(
    "div",
    "notes",
    prize,
    h("div", "note streak", hands, streak),
    h("div", "note said", count, recent),
  );

  return {
    element,
    /** @param {Wire.Match} match @param {Wire.Seat} seat */
    update({ word_of_the_day: word }, seat) {
      said = seat.said ?? [];
      prize.hidden = !word;
      const waiting = seat.staying?.find((each) => !each.repeat)?.word;
      redraw(prize, [word, seat.word_found, waiting], () => [
        h("span", "note-name", "Word of the day"),
        h("b", { translate: "no" }, word),
        waiting && h("span", "waiting", verbatim(waiting), " waits"),
        seat.word_found && [icon("check"), " Found"],
      ]);
      redraw(streak, said.length, () => streakNote(said));
      redraw(count, said.length, () => [`Said ${said.length}`, unseen(": list them all")]);
      redraw(recent, said.length, () =>
        said.length
          ? wordChips(said.slice(-SAID_SHOWN).reverse())
          : h("p", "quiet", "Each word scores only once"),
      );
    },
  };
}
