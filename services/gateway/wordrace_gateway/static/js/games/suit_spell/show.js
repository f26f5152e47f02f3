// Suit Spell on a tournament's big screen.

import { h } from "../../lib/dom.js";
import { sleep } from "../../lib/time.js";
import { cardFace, spread } from "./cards.js";
import { playSum } from "./tables.js";

const STUDY_MS = 900;
const CARD_MS = 380;

/** @type {import("../types.js").Show} */
export default {
  moveNoun: "play",

  replay({ before: { deal = [] }, after }, _, tell) {
    const play = after.plays?.at(-1);
    const hand = spread(deal);
    const laid = h("div", "spread laid");

    async function lay() {
      if (!play) return;
      await sleep(STUDY_MS);
      for (const index of play.cards) {
        hand.children[index].classList.add("taken");
        laid.append(cardFace(deal[index]));
        await sleep(CARD_MS);
      }
      tell({ title: play.word, detail: playSum(play, after.hints_taken) });
      await sleep(STUDY_MS);
    }

    return { element: h("div", "baize replayed-play", hand, laid), done: lay() };
  },
};
