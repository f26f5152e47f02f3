// Races on boardgame.io through its own client.

import { Client, LobbyClient } from "boardgame.io/dist/cjs/client.js";
import { SocketIO } from "boardgame.io/dist/cjs/multiplayer.js";

import { game } from "../peers/boardgame_io_game.js";
import { CELLS } from "../peers/drop_game.js";
import { Race, until } from "./race.js";

export async function openRace(server) {
  const lobby = new LobbyClient({ server });
  const { matchID } = await lobby.createMatch(game.name, { numPlayers: 2 });
  const race = new Race(
    (seat, _, column) => race.viewers[seat].client.moves.drop(column),
    (seat) => seat.moves === CELLS,
  );
  // Both join before either connects. The server reads and rewrites all seats for a connection, so
  // on a database it can undo a join that comes meanwhile.
  const seats = [];
  for (const playerID of ["0", "1"]) {
    seats.push(await lobby.joinMatch(game.name, matchID, { playerID, playerName: playerID }));
  }
  for (const { playerID, playerCredentials } of seats) {
    const client = Client({
      game,
      matchID,
      playerID,
      credentials: playerCredentials,
      multiplayer: SocketIO({ server, socketOpts: { transports: ["websocket"], forceNew: true } }),
      debug: false,
    });
    const viewer = { client, seats: null };
    client.subscribe((state) => {
      viewer.seats = state?.G.seats;
      race.heard(viewer);
    });
    client.start();
    await until(() => viewer.seats, 2);
    race.viewers.push(viewer);
  }
  return Object.assign(race, {
    begun() {},
    close: () => race.viewers.forEach((viewer) => viewer.client.stop()),
  });
}
