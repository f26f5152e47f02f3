// Unsaid on a tournament's big screen.

import { h, set } from "../../lib/dom.js";
import { points } from "../../lib/format.js";
import { sleep } from "../../lib/time.js";
import { createBoard, rowsText } from "./board.js";
import { stepSum } from "./combo.js";
import { afterStep, markTiles } from "./position.js";
import { handOf, tables } from "./tables.js";

const LONG_WORD = 5;
const BIG_POINTS = 800;
// A room needs a moment to read the board before the letter falls, and longer over each step.
const STUDY_MS = 1300;
const FALL_MS = 450;
const LIT_MS = 1100;

/** @type {import("../types.js").Show} */
export default {
  moveNoun: "drop",

  callout({ length, chain, hand, points: worth }) {
    const chainName = tables().chains.findLast((each) => each.chain <= chain)?.name;
    if (!worth || (length < LONG_WORD && !chainName && !hand && worth < BIG_POINTS)) return null;
    const feats = [
      `${length}-letter word`,
      chainName ?? (chain > 1 && `chain of ${chain}`),
      handOf(hand)?.name,
    ];
    return feats.filter(Boolean).join(" · ");
  },

  replay({ before, after }, _, tell) {
    const board = createBoard();
    const start = before.seats[0].columns ?? [];
    let columns = start.map((letters) => [...letters].map((letter) => ({ letter })));
    set(board.element, { role: "img", "aria-label": rowsText(start) });
    board.show({ columns, still: true });

    // The last words stay lit, since they are what the room has come to see.
    async function drop() {
      const { steps = [], clean_sweep: sweep } = after.last ?? {};
      await sleep(STUDY_MS);
      columns[after.last_column ?? 0].push({ letter: after.last_letter ?? "" });
      for (const step of steps) {
        board.show({ columns });
        await sleep(FALL_MS);
        board.show({ columns, lit: markTiles(columns, step.words, "fresh") });
        const { title, terms, points: worth } = stepSum(step);
        tell({ title: `${title} +${points(worth)}`, detail: terms.join(" ") });
        await sleep(LIT_MS);
        columns = afterStep(columns, step);
      }
      const detail = `All of that × ${tables().clean_sweep.multiplier}`;
      if (sweep) tell({ title: "Clean Sweep!", detail });
    }

    return { element: h("div", "replayed-drop", board.element), done: drop() };
  },
};
