// Races on Wordrace through its public API, as signed-in players.

import WebSocket from "ws";

import { Race, until } from "./race.js";

export async function api(url, method, path, player, body) {
  const reply = await fetch(`${url}/api/v1${path}`, {
    method,
    headers: player ? { authorization: `Bearer ${player.token}` } : {},
    body: body && JSON.stringify(body),
  });
  if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
  return reply.json();
}

export const newPlayer = (url) => api(url, "POST", "/players", null, {});

export async function newMatch(url, players) {
  const asked = { game: "unsaid", mode: "challenge", level: "easy" };
  const { id } = await api(url, "POST", "/matches", players[0], asked);
  await api(url, "POST", `/matches/${id}/join`, players[1]);
  return id;
}

/** Resolves with a viewer once it has its snapshot. A refusal or a lost socket ends the run. */
export function watch(url, id, player, heard) {
  const headers = player ? { authorization: `Bearer ${player.token}` } : {};
  const socket = new WebSocket(`${url.replace("http", "ws")}/api/v1/matches/${id}/ws`, { headers });
  const viewer = { socket, seats: [], status: "", leaving: false };
  socket.on("close", (code) => {
    if (!viewer.leaving) throw new Error(`A socket closed with ${code}.`);
  });
  return new Promise((resolve) => {
    socket.on("message", (data) => {
      const frame = JSON.parse(data);
      if (frame.type === "update") {
        viewer.status = frame.status;
        for (const change of frame.seats) Object.assign(viewer.seats[change.seat], change);
      } else if (frame.type === "snapshot") {
        ({ seats: viewer.seats, status: viewer.status } = frame.match);
        resolve(viewer);
      } else if (frame.type === "error") {
        throw new Error(`Refused: ${data}`);
      } else {
        return;
      }
      heard(viewer);
    });
  });
}

export async function openRace(url, players) {
  players ??= [await newPlayer(url), await newPlayer(url)];
  const id = await newMatch(url, players);
  const tell = (seat, move) => race.viewers[seat].socket.send(JSON.stringify(move));
  const race = new Race(
    (seat, n, column) => tell(seat, { type: "drop", n, column }),
    (seat) => seat.finished,
  );
  const join = async (player) => {
    race.viewers.push(await watch(url, id, player, (viewer) => race.heard(viewer)));
  };
  for (const player of players) await join(player);
  return Object.assign(race, {
    id,
    players,
    addSpectator: () => join(null),
    begun: () => until(() => race.viewers.every((viewer) => viewer.status === "playing")),
    // A race that was left open would run out of time in the middle of a later measurement.
    async close() {
      for (const seat of [0, 1]) {
        const { finished, moves } = race.viewers[seat].seats[seat];
        if (!finished) tell(seat, { type: "resign", n: moves });
      }
      await until(() => race.viewers.every((viewer) => viewer.status === "finished"));
      for (const viewer of race.viewers) {
        viewer.leaving = true;
        viewer.socket.close();
      }
    },
  });
}
