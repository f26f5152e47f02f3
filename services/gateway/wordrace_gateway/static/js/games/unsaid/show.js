// Unsaid on a tournament's big screen.

import { h, set } from "../../lib/dom.js";
import { points } from "../../lib/format.js";
import { sleep } from "../../lib/time.js";
import { rowsText } from "./board.js";
import { stepSum } from "./combo.js";
import { createPlayback } from "./playback.js";
import { handOf, tables } from "./tables.js";

const LONG_WORD = 5;
const BIG_POINTS = 800;
// A room needs a moment to read the board before the letter falls, and longer over each step.
const STUDY_MS = 1300;
const SLOWNESS = 2.2;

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

  replay({ before, after }, signal, tell) {
    const playback = createPlayback(
      signal,
      {
        step(step) {
          const { title, terms, points: worth } = stepSum(step);
          tell({ title: `${title} +${points(worth)}`, detail: terms.join(" ") });
        },
        drop({ clean_sweep: sweep }) {
          const detail = `All of that × ${tables().clean_sweep.multiplier}`;
          if (sweep) tell({ title: "Clean Sweep!", detail });
        },
      },
      SLOWNESS,
    );
    const [seat] = before.seats;
    playback.update(seat);
    set(playback.element, { role: "img", "aria-label": rowsText(seat.columns ?? []) });
    const done = sleep(STUDY_MS).then(() => {
      playback.update(after);
      return playback.settled();
    });
    return { element: h("div", "replayed-drop", playback.element), done };
  },
};
