// A round whose scores are live: the track, the leaders' boards, and big clears called out.

import { h, redraw, set } from "../../lib/dom.js";
import { points } from "../../lib/format.js";
import { liveOrder } from "../../tournament/ranks.js";
import { leadersBoards } from "../boards.js";
import { callouts } from "../callouts.js";
import { nameOf, roundOf } from "../parts.js";
import { raceTrack } from "../track.js";

// So few lanes leave room for the boards beneath them.
const FEW = 3;
// One overtaking ends before the next begins, or a crowd's lanes would never stand still to be read.
const STRIDE_MS = 800;

/** @param {import("../../tournament/ranks.js").Racer[]} racers */
function stateOf(racers) {
  const leaders = racers.filter(({ rank, score }) => rank === 1 && score);
  return {
    leader: leaders[0]?.standing.player,
    level: leaders.length,
    margin: (racers[0]?.score ?? 0) - (racers[1]?.score ?? 0),
    playing: racers.filter(({ standing }) => !standing.finished).length,
    field: racers.length,
  };
}

/** @param {ReturnType<typeof stateOf>} state */
function stateText({ leader, level, margin, playing, field }) {
  const lead = !leader
    ? "Nobody has scored yet"
    : level > 1
      ? `${level} players share the lead`
      : [nameOf(leader), h("span", {}, `leads by ${points(margin)}`)];
  return [h("b", {}, lead), h("span", {}, `${playing} of ${field} still playing`)];
}

/** @type {import("../director.js").MakeScene} */
export function race(_, tournament, signal) {
  const { game } = roundOf(tournament);
  const track = raceTrack();
  const boards = leadersBoards(game, signal);
  const caller = callouts(game);
  const state = h("p", "race-state");

  const element = h("div", `race-scene ${game}`, track.element, boards.element);

  /** @type {import("../../tournament/ranks.js").Racer[] | null} */
  let undrawn = null;
  let drawnAtMs = -Infinity;

  return {
    element,
    foot: h("div", "race-foot", caller.element, state),
    update(_, now) {
      undrawn = liveOrder(now);
      boards.show(now);
      caller.hear(undrawn);
    },
    tick() {
      caller.tick();
      if (!undrawn || performance.now() - drawnAtMs < STRIDE_MS) return;
      const facts = stateOf(undrawn);
      set(element, { "data-few": undrawn.length <= FEW, "--racers": undrawn.length });
      track.show(undrawn);
      redraw(state, facts, () => stateText(facts));
      [undrawn, drawnAtMs] = [null, performance.now()];
    },
  };
}
