// The same load for every server. A lane plays one race after another, so that the number under way
// stays fixed. Lanes begin at different points of their first race, so races end evenly over time.

import { several } from "./race.js";

// The fewest moves that a whole race can have: both boards fill and nothing clears.
const SHORTEST_RACE = 98;

export async function openLanes(openRace, count, movesEach) {
  const racesEach = 1 + Math.ceil(movesEach / SHORTEST_RACE);
  const races = await several(count * racesEach, () => openRace());
  await Promise.all(races.map((race) => race.begun()));
  const lanes = Array.from({ length: count }, (_, lane) =>
    races.slice(lane * racesEach, (lane + 1) * racesEach),
  );
  const headStart = (lane) => Math.floor((lane * SHORTEST_RACE) / count);
  await Promise.all(lanes.map(([first], lane) => first.play(headStart(lane))));
  return { races, lanes };
}

/**
 * Resolves with each move's latency. With `movesPerS`, moves fall due evenly, and one that waits
 * for its lane's last move is late from the moment that it fell due.
 */
export function playLanes(lanes, movesEach, movesPerS) {
  const total = lanes.length * movesEach;
  const latenciesMs = [];
  const began = performance.now();
  const dueMs = (number) => began + (number * 1000) / movesPerS;
  const sent = lanes.map(() => 0);
  const busy = lanes.map(() => false);
  let released = movesPerS ? 0 : total;

  return new Promise((resolve) => {
    function advance(lane) {
      const number = sent[lane] * lanes.length + lane;
      if (busy[lane] || number >= released) return;
      if (lanes[lane][0].over) lanes[lane].shift();
      const from = movesPerS ? dueMs(number) : performance.now();
      busy[lane] = true;
      sent[lane] += 1;
      lanes[lane][0].move(() => {
        busy[lane] = false;
        if (latenciesMs.push(performance.now() - from) === total) resolve(latenciesMs);
        // Not from inside the client's own callback, which some clients can't take.
        else queueMicrotask(() => advance(lane));
      });
    }

    function tick() {
      while (released < total && dueMs(released) <= performance.now()) {
        advance(released++ % lanes.length);
      }
      if (released < total) setTimeout(tick, 1);
    }

    if (movesPerS) tick();
    else lanes.forEach((_, lane) => advance(lane));
  });
}
