// The race track that leads a spectator's view. It goes on moving while the boards wait.

import { h, set } from "../lib/dom.js";
import { raceTrack } from "../screen/track.js";

const NOTES = {
  fair: "Boards keep step with the slowest player.",
  open: "Letters stay face down until everyone has seen them.",
};

/** @param {Wire.Match} match @returns {import("../screen/track.js").Runnable[]} */
function racersOf({ seats }) {
  const order = seats.toSorted((a, b) => (b.live_score ?? 0) - (a.live_score ?? 0));
  return order.map(({ seat, player, live_score: score = null, live_left: left, ...rest }) => ({
    score,
    rank: 1 + order.findIndex((each) => each.live_score === score),
    standing: {
      entrant: seat,
      player,
      finished: rest.finished,
      played: rest.moves > 0,
      letters_used: rest.moves,
      letters_left: left ?? undefined,
    },
  }));
}

/** @param {Wire.Match} first */
export function broadcast(first) {
  const track = raceTrack();
  const element = h("div", "broadcast", track.element, h("p", {}, NOTES[first.view ?? "open"]));
  set(element, { "--lanes": first.seats.length });
  return {
    element,
    /** @param {Wire.Match} match */ update: (match) => track.show(racersOf(match)),
  };
}
