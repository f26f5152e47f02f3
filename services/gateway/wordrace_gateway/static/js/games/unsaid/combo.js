// The combo card: why a step or a drop scored what it did.

import { fill, h, pulse } from "../../lib/dom.js";
import { listText, points } from "../../lib/format.js";
import { tagName } from "../../lib/rules.js";
import { handOf, tables } from "./tables.js";

/** @typedef {{title: string, terms: string[], points: number}} Sum */

/** Where a word's own points come from. @param {Wire.FoundWord} found */
function wordWorth({ word, direction, points: worth }) {
  const rare = [...word].filter((letter) => tables().letter_points[letter]);
  const fullRow = direction === "across" && word.length === tables().size;
  return `${word.length} letters${rare.map((letter) => ` + ${letter}`).join("")}${fullRow ? ", a full row" : ""}: ${points(worth)}`;
}

/** @param {Wire.Step} step @returns {Sum} */
export function stepSum(step) {
  const fresh = step.words.filter((word) => !word.repeat);
  const repeats = step.words.filter((word) => word.repeat).map((word) => word.word);
  const hand = handOf(step.hand);
  const terms = [
    fresh.length === 1 && wordWorth(fresh[0]),
    fresh.length > 1 && `(${fresh.map((word) => points(word.points)).join(" + ")})`,
    fresh.length > 1 && `× ${fresh.length} words`,
    fresh.length > 0 &&
      step.chain > 1 &&
      `× ${step.chain} ${step.combo ? tagName("unsaid", step.combo) : "chain"}`,
    hand && `× ${hand.multiplier} ${hand.name}`,
    repeats.length > 0 && `${listText(repeats)} said already`,
  ];
  return {
    title: step.words.map((word) => word.word).join(" + "),
    terms: /** @type {string[]} */ (terms.filter(Boolean)),
    points: step.points,
  };
}

/** Null if its one step says it all. @param {Wire.DropResult} drop @returns {Sum | null} */
export function dropSum({ steps, clean_sweep: sweep, word_of_the_day: prize, points: total }) {
  if (steps.length < 2 && !sweep && !prize) return null;
  const combo = steps.findLast((step) => step.combo)?.combo;
  const names = [
    combo && tagName("unsaid", combo),
    ...steps.map((step) => handOf(step.hand)?.name),
  ].filter(Boolean);
  const parts = steps
    .map((step) => `${step.words.map((word) => word.word).join(" ")} ${points(step.points)}`)
    .join(" + ");
  const terms = [
    sweep && steps.length > 1 ? `(${parts})` : parts,
    sweep && `× ${tables().clean_sweep.multiplier} Clean Sweep`,
    prize > 0 && `+ ${points(prize)} word of the day`,
  ];
  const title = prize
    ? "Word of the day!"
    : sweep
      ? "Clean Sweep!"
      : [...new Set(names)].join(", ") || `Chain of ${steps.length}`;
  return { title, terms: /** @type {string[]} */ (terms.filter(Boolean)), points: total };
}

/** @param {Sum} sum */
const sumText = (sum) => `${sum.title}, ${sum.terms.join(" ")}, ${points(sum.points)} points.`;

/** All that a drop scored, for screen readers. @param {Wire.DropResult} drop */
export function dropText(drop) {
  const total = dropSum(drop);
  return [...drop.steps.map(stepSum), ...(total ? [total] : [])].map(sumText).join(" ");
}

/** Why a word that has just been made is still on the board. @param {Wire.Match} match @param {Wire.Seat} before @param {Wire.Seat} now */
export function stayingText({ word_of_the_day: prize }, before, { staying = [] }) {
  const had = new Set(before.staying?.map((each) => JSON.stringify(each)));
  const word = staying.find((each) => !had.has(JSON.stringify(each)));
  if (!word) return null;
  return word.repeat
    ? `${word.word} stays, since it has scored already.`
    : `${word.word} waits, since it could still become ${prize}.`;
}

/** @param {string} prompt shown until something scores */
export function comboCard(prompt) {
  const element = h("div", "combo", h("p", "prompt", prompt));
  return {
    element,
    /** @param {string} text */
    say: (text) => fill(element, h("p", "prompt staying", text)),
    /** What was said has stopped being true. */
    unsay: () => element.querySelector(".staying")?.replaceWith(h("p", "prompt", prompt)),
    /** There is no letter left to drop. */
    finish: () => element.querySelector(".prompt")?.replaceChildren("Your game is over."),
    /** @param {Sum | null} sum */
    show(sum) {
      if (!sum) return;
      const total = h("b", "combo-points", `+${points(sum.points)}`);
      fill(
        element,
        h(
          "div",
          "combo-sum",
          h("strong", { translate: "no" }, sum.title),
          h(
            "p",
            {},
            sum.terms.map((term) => [h("span", {}, term), " "]),
          ),
        ),
        total,
      );
      pulse(total);
    },
  };
}
