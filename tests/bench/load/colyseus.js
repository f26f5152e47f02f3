// Races on Colyseus through its own client.

import { CELLS } from "../peers/drop_game.js";
import { Race } from "./race.js";

// Without Node's own WebSocket the client falls back on `ws`, which the other two clients use.
delete globalThis.WebSocket;
const { Client } = await import("@colyseus/sdk");

export async function openRace(url) {
  const client = new Client(url);
  const race = new Race(
    (seat, _, column) => race.viewers[seat].room.send("drop", column),
    (seat) => seat.moves === CELLS,
  );
  const follow = (room) =>
    new Promise((resolve) => {
      const viewer = { room, seats: null };
      room.onMessage("refused", () => {
        throw new Error("A move was refused.");
      });
      room.onStateChange((state) => {
        if (!viewer.seats) resolve(race.viewers.push(viewer));
        viewer.seats = state.seats;
        race.heard(viewer);
      });
    });
  const join = async () => follow(await client.joinById(race.viewers[0].room.roomId));
  await follow(await client.create("drop"));
  await join();
  return Object.assign(race, {
    addSpectator: join,
    begun() {},
    close: () => Promise.all(race.viewers.map((viewer) => viewer.room.leave())),
  });
}
