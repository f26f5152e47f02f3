// The emoji that a phone can send to the big screen.

import { tournaments } from "../club/api.js";
import { toast } from "../lib/announce.js";
import { Problem } from "../lib/api.js";
import { h, pulse } from "../lib/dom.js";
import { explain } from "../ui/notices.js";

/** @type {[Wire.Reaction["emoji"], string, string][]} */
const EMOJI = [
  ["clap", "👏", "Applause"],
  ["fire", "🔥", "On fire"],
  ["wow", "😮", "Wow"],
  ["laugh", "😂", "Laughter"],
  ["heart", "❤️", "Love"],
];
// Taps that come faster than this would only be refused.
const GAP_MS = 400;

/** @param {string} id the tournament's */
export function reactionBar(id) {
  let sentAtMs = -GAP_MS;

  /** @param {Wire.Reaction["emoji"]} emoji */
  async function send(emoji) {
    if (performance.now() - sentAtMs < GAP_MS) return;
    sentAtMs = performance.now();
    show({ [emoji]: 1 });
    await tournaments.react(id, emoji).catch((problem) => {
      if (!(problem instanceof Problem && problem.status === 429)) toast(explain(problem));
    });
  }

  const buttons = EMOJI.map(([emoji, picture, name]) =>
    h("button", { type: "button", "aria-label": name, onclick: () => send(emoji) }, picture),
  );

  /** @param {Record<string, number>} counts */
  function show(counts) {
    for (const [index, [emoji]] of EMOJI.entries()) if (counts[emoji]) pulse(buttons[index]);
  }

  return {
    element: h("div", { class: "reaction-bar", role: "group", "aria-label": "React" }, buttons),
    show,
  };
}
