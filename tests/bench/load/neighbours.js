// Ordinary races that go on beside a crowd's load, with each ack timed from when its move fell due.

import { several, sleep } from "./race.js";
import { newPlayer, openRace } from "./wordrace.js";

const MOVE_EVERY_MS = 1000;

async function playSeat(race, seat, state) {
  const viewer = race.viewers[seat];
  let acked = () => {};
  viewer.socket.on("message", (data) => data.includes('"type":"ack"') && acked());
  let dueAt = performance.now() + Math.random() * MOVE_EVERY_MS;
  for (; !state.stopping && !viewer.seats[seat].finished; dueAt += MOVE_EVERY_MS) {
    await sleep(dueAt - performance.now());
    const { columns, moves } = viewer.seats[seat];
    let column = Math.floor(Math.random() * 7);
    while (columns[column].length === 7) column = (column + 1) % 7;
    const from = Math.min(dueAt, performance.now());
    await new Promise((resolve) => {
      acked = resolve;
      race.send(seat, moves, column);
    });
    state.latenciesMs.push(performance.now() - from);
  }
}

/** Resolves once all are racing, with a function that stops them and gives the times since. */
export async function startNeighbours(url, count) {
  const state = { stopping: false, latenciesMs: [] };
  const first = await several(count, async () =>
    openRace(url, [await newPlayer(url), await newPlayer(url)]),
  );
  await Promise.all(first.map((race) => race.begun()));
  const racing = first.map(async (race) => {
    for (; ; race = await openRace(url, race.players)) {
      await race.begun();
      await Promise.all([0, 1].map((seat) => playSeat(race, seat, state)));
      await race.close();
      if (state.stopping) return;
    }
  });
  return async () => {
    state.stopping = true;
    await Promise.all(racing);
    return state.latenciesMs;
  };
}
