// Tournaments on Wordrace. Each player holds the three sockets that a phone does.

import WebSocket from "ws";

import { several, sleep, until } from "./race.js";
import { api, newPlayer, watch } from "./wordrace.js";

const SNAPSHOT = Buffer.from('{"type":"snapshot"');
const SPECTATORS_AT_AN_ADDRESS = 50;

/** Resolves once the socket is open. Only snapshots are parsed, to leave the cores to the server. */
export function follow(url, path, options, onSnapshot) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/api/v1${path}/ws`, options);
  const follower = { socket, frames: 0, bytes: 0, leaving: false };
  socket.on("close", (code) => {
    if (!follower.leaving) throw new Error(`A socket closed with ${code}.`);
  });
  socket.on("message", (data) => {
    follower.frames += 1;
    follower.bytes += data.length;
    if (SNAPSHOT.equals(data.subarray(0, SNAPSHOT.length))) onSnapshot(data);
  });
  return new Promise((resolve) => socket.on("open", () => resolve(follower)));
}

export function leave(followers) {
  for (const follower of followers) {
    follower.leaving = true;
    follower.socket.close();
  }
}

/** A public club of new players, who all register and join at once. */
export async function openClub(url, size) {
  const host = await newPlayer(url);
  const club = await api(url, "POST", "/clubs", host, { name: "Bench", public: true });
  const join = async () => {
    const player = await newPlayer(url);
    await api(url, "POST", "/clubs/join", player, { code: club.code });
    return player;
  };
  return { host, id: club.id, players: await several(size, join, size) };
}

export async function openLobby(url, club) {
  const rounds = [{ game: "unsaid", level: "easy" }];
  const { id } = await api(url, "POST", `/clubs/${club.id}/tournaments`, club.host, { rounds });
  const phones = await several(club.players.length, async (index) => {
    const player = club.players[index];
    const options = { headers: { authorization: `Bearer ${player.token}` } };
    const phone = { player, snapshot: null };
    await api(url, "POST", `/tournaments/${id}/join`, player);
    const keep = (data) => (phone.snapshot = data);
    phone.followers = [
      await follow(url, `/clubs/${club.id}`, options, keep),
      await follow(url, `/tournaments/${id}`, options, keep),
    ];
    return phone;
  });
  await until(() => phones.every((phone) => phone.snapshot));
  return { id, host: club.host, phones };
}

/** They come from other loopback addresses than the players'. */
export function addSpectators(url, id, count) {
  return several(count, async (index) => {
    const localAddress = `127.0.1.${1 + Math.floor(index / SPECTATORS_AT_AN_ADDRESS)}`;
    const seen = { snapshot: null };
    const keep = (data) => (seen.snapshot = data);
    return Object.assign(seen, {
      follower: await follow(url, `/tournaments/${id}`, { localAddress }, keep),
    });
  });
}

export const says = (viewer, text) => viewer.snapshot?.subarray(0, 400).includes(text);

/** Each ack is timed from when its move fell due. */
async function playRound(url, phone, moves, measured) {
  await until(() => says(phone, '"status":"playing"'), 50);
  const matchId = JSON.parse(phone.snapshot).tournament.match_id;
  let letterAt = 0;
  const viewer = await watch(url, matchId, phone.player, ({ seats }) => {
    if (!letterAt && seats[0].current) letterAt = performance.now();
  });
  phone.followers.push(viewer);
  let acked = () => {};
  viewer.socket.on("message", (data) => data.includes('"type":"ack"') && acked());
  const send = (move) =>
    new Promise((resolve) => {
      acked = resolve;
      viewer.socket.send(JSON.stringify({ ...move, n: viewer.seats[0].moves }));
    });
  await until(() => letterAt, 100);
  measured.letters.push(letterAt);

  let dueAt = letterAt + 500 + Math.random() * 1000;
  for (let made = 0; made < moves; made++, dueAt += 1000) {
    await sleep(dueAt - performance.now());
    let column = Math.floor(Math.random() * 7);
    while (viewer.seats[0].columns[column].length === 7) column = (column + 1) % 7;
    const from = Math.min(dueAt, performance.now());
    await send(made < moves - 1 ? { type: "drop", column } : { type: "resign" });
    measured.latencies_ms.push(performance.now() - from);
  }
}

/** Plays each lobby's one round side by side, until every phone has the final table. */
export async function playLobbies(url, lobbies, moves) {
  const measured = { letters: [], latencies_ms: [] };
  const phones = lobbies.flatMap((lobby) => lobby.phones);
  const start = ({ id, host }) => api(url, "POST", `/tournaments/${id}/start`, host, { round: 1 });
  await Promise.all([
    ...lobbies.map(start),
    ...phones.map((phone) => playRound(url, phone, moves, measured)),
  ]);
  const lastMoveAt = performance.now();
  await until(() => phones.every((phone) => says(phone, '"status":"finished"')));
  const result_ms = performance.now() - lastMoveAt;
  leave(phones.flatMap((phone) => phone.followers));
  const { letters, latencies_ms } = measured;
  return { latencies_ms, result_ms, spread_ms: Math.max(...letters) - Math.min(...letters) };
}
