// Emoji from the room's phones, floating up the screen.

import { h } from "../lib/dom.js";

/** @type {Record<string, string>} */
const EMOJI = { clap: "👏", fire: "🔥", wow: "😮", laugh: "😂", heart: "❤️" };
const MAX_AFLOAT = 36;
const MAX_OF_A_KIND = 4;
const AFLOAT_MS = 3400;

export function reactionLayer() {
  const element = h("div", { class: "afloat", "aria-hidden": true });
  return {
    element,
    /** @param {Record<string, number>} counts */
    add(counts) {
      for (const [name, emoji] of Object.entries(EMOJI)) {
        const room = MAX_AFLOAT - element.childElementCount;
        for (let left = Math.min(counts[name] ?? 0, MAX_OF_A_KIND, room); left > 0; left--) {
          const chance = { "--x": Math.random(), "--y": Math.random() };
          const floating = element.appendChild(h("span", chance, emoji));
          setTimeout(() => floating.remove(), AFLOAT_MS);
        }
      }
    },
  };
}
