// What surrounds every scene: the club's name, the round and its clock, and the way in.

import { gameTitle } from "../games/catalog.js";
import { fill, h, redraw, set } from "../lib/dom.js";
import { clockText } from "../lib/format.js";
import { siteName } from "../lib/site.js";
import { msUntil } from "../lib/time.js";
import { loopbackNote } from "../ui/loopback.js";
import { isUnderWay } from "./choose.js";
import { qrCode, roundName, roundOf, widthOf } from "./parts.js";

/** @import { View } from "./feed.js" */
/** @import { Scene } from "./director.js" */

const URGENT_MS = 15_000;
// The server keeps times to the millisecond, so anything more than this is a host's cut.
const CUT_MS = 500;

/** @param {Wire.Round} round */
function clockOf({ starts_at: start, deadline, clock_s: clockS }) {
  if (!start || !deadline) return null;
  const lengthMs = Date.parse(deadline) - Date.parse(start);
  const leftMs = Math.min(msUntil(deadline), lengthMs);
  const urgent = leftMs <= URGENT_MS && msUntil(start) <= 0;
  return { text: clockText(leftMs), urgent, cut: lengthMs < clockS * 1000 - CUT_MS };
}

/** @param {string} code @param {boolean} closed */
const wayIn = (code, closed) => [
  loopbackNote(),
  h(
    "p",
    {},
    h("span", {}, closed ? "Members join the next round" : "Join the next round"),
    h("span", {}, siteName()),
    h("b", {}, code),
  ),
  qrCode(code),
];

export function createFrame() {
  const name = h("h1");
  const title = h("p", "show-title");
  const corner = h("div", "show-corner");
  const body = h("div", "show-body");
  const foot = h("div", "show-foot");
  const join = h("div", "show-join");
  const footer = h("div", "show-footer", foot, join);
  const bar = h("div", "show-bar", h("div", "show-club", h("span", "flag"), name), title, corner);
  const element = h("div", "show-frame", bar, body, footer);

  return {
    element,

    /** @param {Scene} scene @param {string} kind */
    stage(scene, kind) {
      set(element, { "data-scene": kind });
      fill(body, scene.element);
      fill(foot, scene.foot);
    },

    /** @param {View} view */
    update({ club, code, tournament }) {
      set(name, { "--letters": widthOf(club.name) });
      redraw(name, club.name, () => h("bdi", {}, club.name));
      const round = tournament && isUnderWay(tournament) ? roundOf(tournament) : null;
      const words = tournament && round && [roundName(tournament), gameTitle(round)];
      redraw(title, words, () => words && [h("b", {}, words[0]), h("span", {}, words[1])]);

      const clock = round && tournament?.status === "playing" ? clockOf(round) : null;
      redraw(corner, clock, () => {
        if (!clock) return h("p", "logo", "Word", h("em", {}, "race"));
        const timer = { role: "timer", "aria-label": "Time left", "data-urgent": clock.urgent };
        return [clock.cut && h("p", "cut", "Cut short by the host"), h("b", timer, clock.text)];
      });

      const joinable = tournament && round && tournament.round < tournament.rounds.length;
      const shown = joinable ? code : null;
      redraw(join, [shown, club.closed], () => shown && wayIn(shown, club.closed));
    },
  };
}
