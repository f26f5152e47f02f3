// A round whose scores are live: the track, the leaders' boards, and big clears called out.

import { h } from "../../lib/dom.js";
import { liveOrder } from "../../tournament/ranks.js";
import { leadersBoards } from "../boards.js";
import { callouts } from "../callouts.js";
import { roundOf } from "../parts.js";
import { raceTrack } from "../track.js";

/** @type {import("../director.js").MakeScene} */
export function race(_, tournament, signal) {
  const { game } = roundOf(tournament);
  const track = raceTrack();
  const boards = leadersBoards(game, signal);
  const caller = callouts(game);

  return {
    element: h("div", `race-scene ${game}`, track.element, boards.element),
    foot: caller.element,
    update(_, now) {
      const racers = liveOrder(now);
      track.show(racers);
      boards.show(now);
      caller.hear(racers);
    },
    tick: caller.tick,
  };
}
