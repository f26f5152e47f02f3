// The loads that a public host must survive. Each caller has a loopback address, and a connection.

import { request } from "node:http";

import { several, sleep, until } from "./race.js";
import { follow } from "./tournaments.js";

const AT_AN_ADDRESS = 50;
const DAILY = { game: "suit_spell", mode: "daily" };
const BOARD = "/leaderboards/suit_spell/daily/standard";
const BOTS = ["novice", "adept", "master"];
const BOT_RACE = { game: "unsaid", mode: "challenge", seats: 4, bots: BOTS };

function call(url, caller, method, path, body) {
  const headers = caller.token ? { authorization: `Bearer ${caller.token}` } : {};
  const options = { method, headers, localAddress: caller.address, agent: false };
  const began = performance.now();
  return new Promise((resolve, reject) => {
    const sent = request(`${url}/api/v1${path}`, options, async (reply) => {
      const bytes = Buffer.concat(await reply.toArray());
      const ms = performance.now() - began;
      resolve({ status: reply.statusCode, ms, json: () => JSON.parse(bytes) });
    });
    sent.on("error", reject).end(body && JSON.stringify(body));
  });
}

async function must(...asked) {
  const reply = await call(...asked);
  if (reply.status >= 300) throw new Error(`${asked[3]}: ${JSON.stringify(reply.json())}`);
  return reply.json();
}

const register = async (url, address) => ({
  address,
  ...(await must(url, { address }, "POST", "/players", {})),
});

/** Only 429 is a clear refusal, so anything else that fails ends the run. */
function tally(replies) {
  const odd = replies.find(({ status }) => status >= 300 && status !== 429);
  if (odd) throw new Error(JSON.stringify(odd.json()));
  const refused = replies.filter(({ status }) => status === 429);
  const slowest = (some) => Math.round(Math.max(0, ...some.map(({ ms }) => ms)));
  return {
    asked: replies.length,
    refused: refused.length,
    slowest_ms: slowest(replies),
    slowest_refusal_ms: slowest(refused),
  };
}

const hasRow = (page, { id }) => page.entries.some((entry) => entry.player.id === id);

export function crowdOrders(url) {
  let crowd = [];
  const allAtOnce = (count, ask) => Promise.all(crowd.slice(0, count).map(ask));

  return {
    async gather(count) {
      const address = (index) => `127.0.2.${1 + Math.floor(index / AT_AN_ADDRESS)}`;
      crowd = await several(count, (index) => register(url, address(index)));
    },

    /** Afterwards somebody else asks for such a race, and the bots play on for a while. */
    async start_bot_races(guests, races, lingerS) {
      const started = await allAtOnce(guests, async (guest) => {
        const ask = () => call(url, guest, "POST", "/matches", BOT_RACE);
        return several(races, ask, races);
      });
      await must(url, crowd.at(-1), "POST", "/matches", BOT_RACE);
      await sleep(lingerS * 1000);
      return tally(started.flat());
    },

    async open_dailies(count) {
      return tally(await allAtOnce(count, (each) => call(url, each, "POST", "/matches", DAILY)));
    },

    async make_challenges(count) {
      const asked = { game: "suit_spell", mode: "challenge" };
      return tally(await allAtOnce(count, (each) => call(url, each, "POST", "/matches", asked)));
    },

    /** Strangers read a long replay page by page. The tally is of someone else's short one. */
    async read_replays(longId, strangers, shortId, seconds) {
      const stopAt = performance.now() + seconds * 1000;
      const pester = async (index) => {
        const stranger = { address: `127.0.3.${1 + index}` };
        for (let query = ""; performance.now() < stopAt;) {
          const reply = await call(url, stranger, "GET", `/matches/${longId}/replay${query}`);
          if (tally([reply]).refused) continue;
          const cursor = reply.json().next_cursor;
          query = cursor ? `?cursor=${cursor}` : "";
        }
      };
      const pestering = several(strangers, pester);
      const replies = [];
      while (performance.now() < stopAt) {
        replies.push(await call(url, crowd[0], "GET", `/matches/${shortId}/replay`));
        await sleep(100);
      }
      await pestering;
      return tally(replies);
    },

    todays_deal: async () => (await must(url, crowd[0], "POST", "/matches", DAILY)).deal,

    /** Each makes one of the plays in their Daily, and opens the board's socket. */
    async fill_board(count, plays) {
      await several(count, async (index) => {
        const player = crowd[index];
        const path = `/matches/${(await must(url, player, "POST", "/matches", DAILY)).id}/moves`;
        const cards = plays[index % plays.length];
        await must(url, player, "POST", path, { n: 0, type: "play", cards });
        await must(url, player, "POST", path, { n: 1, type: "done" });
        return follow(url, BOARD, { localAddress: player.address }, () => {});
      });
      const last = crowd[count - 1];
      const page = () => must(url, last, "GET", `${BOARD}?around=${last.id}`);
      await until(async () => hasRow(await page(), last), 200);
      await sleep(1000);
    },

    async refetch_boards(count, times) {
      const refetch = async (player) => {
        const reply = await call(url, player, "GET", `${BOARD}?around=${player.id}`);
        if (reply.status === 200 && !hasRow(reply.json(), player)) throw new Error("No own row.");
        return reply;
      };
      const replies = await several(times, () => allAtOnce(count, refetch), 1);
      return tally(replies.flat());
    },

    /** Everyone at one address arrives at once, joins a club, and opens a phone's sockets. */
    async admit_school(count) {
      const address = "127.0.4.1";
      const club = await must(url, await register(url, address), "POST", "/clubs", { name: "4B" });
      const began = performance.now();
      const arrive = async () => {
        const pupil = await register(url, address);
        await must(url, pupil, "POST", "/clubs/join", { code: club.code });
        const { id } = await must(url, pupil, "POST", "/matches", { ...DAILY, game: "unsaid" });
        const headers = { authorization: `Bearer ${pupil.token}` };
        const open = (path) => follow(url, path, { headers, localAddress: address }, () => {});
        return Promise.all(["/me", `/clubs/${club.id}`, `/matches/${id}`].map(open));
      };
      await several(count - 1, arrive, count);
      const seconds = (performance.now() - began) / 1000;
      return { seconds: Math.round(seconds * 10) / 10 };
    },
  };
}
