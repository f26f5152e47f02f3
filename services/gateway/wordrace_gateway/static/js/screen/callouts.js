// Calls out big clears, one at a time. Of those that come while one is showing, the best is next.

import { h, redraw } from "../lib/dom.js";
import { points } from "../lib/format.js";
import { sound } from "../lib/sound.js";
import { gameOf } from "./games.js";
import { nameOf, silksOf } from "./parts.js";

const LEAST_MS = 3000;
const MOST_MS = 7000;
const STALE_LETTERS = 2;

/** @typedef {{entrant: number, text: string, points: number}} Call */

/** @param {string} game */
export function callouts(game) {
  const { callout } = gameOf(game).show;
  const element = h("div", "caller");
  /** @type {Map<number, Wire.Standing>} */
  let field = new Map();
  /** @type {Call | null} */
  let waiting = null;
  /** @type {Call | null} */
  let showing = null;
  let shownAtMs = -Infinity;
  let heardAtMs = -Infinity;

  /** @param {import("../tournament/ranks.js").Racer[]} racers */
  function hear(racers) {
    const before = field;
    field = new Map(racers.map(({ standing }) => [standing.entrant, standing]));
    for (const { entrant, cleared, letters_used: used = 0 } of field.values()) {
      const earlier = before.get(entrant);
      // A clear from before this screen was looking, or from during an outage, is old news.
      if (!earlier || !cleared || used - cleared.letter > STALE_LETTERS) continue;
      if (JSON.stringify(cleared) === JSON.stringify(earlier.cleared)) continue;
      const text = callout?.(cleared);
      if (!text || cleared.points <= (waiting?.points ?? 0)) continue;
      waiting = { entrant, text, points: cleared.points };
      heardAtMs = performance.now();
    }
  }

  function tick() {
    const nowMs = performance.now();
    if (nowMs - heardAtMs > MOST_MS) waiting = null;
    if (waiting && nowMs - shownAtMs > LEAST_MS) {
      [showing, waiting, shownAtMs] = [waiting, null, nowMs];
      sound("word");
    }
    if (nowMs - shownAtMs > MOST_MS) showing = null;
    const call = showing;
    const player = call && field.get(call.entrant)?.player;
    redraw(element, [call, player, shownAtMs], () => {
      if (!call || !player) return null;
      const words = h("span", "callout-words", nameOf(player), h("span", {}, call.text));
      return h("p", "callout", silksOf(call.entrant), words, h("b", {}, `+${points(call.points)}`));
    });
  }

  return { element, hear, tick };
}
