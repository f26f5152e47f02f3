// node main.js SERVER URL: the load client. It takes one order a line, as [name, ...arguments],
// and answers each with a line of JSON. It lives through all runs, so that its code stays compiled.

import { createInterface } from "node:readline";

import { crowdOrders } from "./crowds.js";
import { openLanes, playLanes } from "./lanes.js";
import { startNeighbours } from "./neighbours.js";
import { several, sleep, until } from "./race.js";
import * as tournaments from "./tournaments.js";
import { api, newMatch, newPlayer, watch } from "./wordrace.js";

const [server, url] = process.argv.slice(2);
const { openRace } = await import(`./${server}.js`);
let races = [];
let lanes = [];
const clubs = {};
let lobbies = [];
let spectators = [];
let stopNeighbours;

const orders = {
  async open_lanes(count, movesEach) {
    ({ races, lanes } = await openLanes(() => openRace(url), count, movesEach));
  },

  async play_lanes(movesEach, movesPerS) {
    const began = performance.now();
    const latenciesMs = await playLanes(lanes, movesEach, movesPerS);
    return { seconds: (performance.now() - began) / 1000, latencies_ms: latenciesMs };
  },

  async open_audience(spectators) {
    races = [await openRace(url)];
    await several(spectators, races[0].addSpectator);
    await races[0].begun();
  },

  play_to_audience: async () => (await races[0].play()) * races[0].viewers.length,

  async close() {
    await several(races.length, (index) => races[index].close());
    races = lanes = [];
  },

  // The rest are for Wordrace alone.

  ...crowdOrders(url),

  async start_neighbours(count) {
    stopNeighbours = await startNeighbours(url, count);
  },

  stop_neighbours: () => stopNeighbours(),

  /** Seats two new players in each of `count` races, and opens their sockets on another gateway. */
  async open_sockets(count, socketUrl) {
    const seated = await several(count, async () => {
      const players = [await newPlayer(url), await newPlayer(url)];
      return { players, id: await newMatch(url, players) };
    });
    const open = ({ id, players }) => players.map((one) => watch(socketUrl, id, one, () => {}));
    return (await several(count, (index) => Promise.all(open(seated[index])))).flat().length;
  },

  /** The milliseconds from sending each race's last move until its leaderboard shows it. */
  async time_results(count) {
    races = await several(count, () => openRace(url));
    const tookMs = [];
    for (const race of races) {
      await race.begun();
      let sent;
      do sent = performance.now();
      while ((await race.play(1)) && !race.over);
      const { seats } = race.viewers[0];
      const { id } = race.players[seats[0].score >= seats[1].score ? 0 : 1];
      const path = `/leaderboards/unsaid/challenge/easy?around=${id}`;
      await until(async () => {
        const { entries } = await api(url, "GET", path);
        return entries.some((entry) => entry.player.id === id && entry.match_id === race.id);
      }, 2);
      tookMs.push(performance.now() - sent);
    }
    return tookMs;
  },

  /** Keeps `count` pairs of players racing, a move every `pauseMs`, and counts races and moves. */
  async keep_racing(count, pauseMs, seconds) {
    const stopAt = performance.now() + seconds * 1000;
    const played = { races: 0, moves: 0 };
    const pair = async (index) => {
      await sleep((index * 100 * pauseMs) / count);
      const players = [await newPlayer(url), await newPlayer(url)];
      while (performance.now() < stopAt) {
        const race = await openRace(url, players);
        await race.begun();
        for (; !race.over; played.moves++) await Promise.all([race.play(1), sleep(pauseMs)]);
        await race.close();
        played.races++;
      }
    };
    await several(count, pair, count);
    return played;
  },

  /** Opens a lobby in each of `count` clubs of `size` players, and gives the tournaments' ids. */
  async open_lobbies(count, size) {
    clubs[size] ??= await several(count, () => tournaments.openClub(url, size));
    lobbies = await several(count, (index) => tournaments.openLobby(url, clubs[size][index]));
    return lobbies.map((lobby) => lobby.id);
  },

  play_lobbies: (moves) => tournaments.playLobbies(url, lobbies, moves),

  async spectate(id, count) {
    spectators = await tournaments.addSpectators(url, id, count);
    await until(() => spectators.every((each) => each.snapshot));
  },

  /** Waits until every spectator has the final table, and says what one of them was sent. */
  async stop_spectating() {
    await until(() => spectators.every((each) => tournaments.says(each, '"status":"finished"')));
    tournaments.leave(spectators.map((each) => each.follower));
    const { frames, bytes } = spectators[0].follower;
    return { frames, bytes };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...rest] = JSON.parse(line);
  console.log(JSON.stringify((await orders[name](...rest)) ?? null));
}
process.exit();
