// Follows a club for as long as a screen is on: its code, its tables and the tournament to show.
//
// The club's socket says when to read again, and a slow poll covers whatever it misses. A failure
// that may pass leaves the last view standing. Only a refusal ends the feed, and it is never asked
// again, because wrong codes count against everyone who shares this screen's network.

import { Problem, queryString } from "../lib/api.js";
import { keepPinging } from "../lib/pings.js";
import { noteAddress } from "../lib/router.js";
import { loadRules } from "../lib/rules.js";
import { eitherSignal } from "../lib/signals.js";
import { currentPath } from "../lib/site.js";
import { after, every } from "../lib/time.js";
import { followTournament } from "../tournament/connection.js";
import { chooseTournament, isOver } from "./choose.js";
import { reads } from "./reads.js";

const POLL_MS = 20_000;
const RETRY_MS = 3000;
const CHOOSE_MS = 1000;
const CODE = /^[A-Z0-9]{6}$/;

/**
 * @typedef {object} View all that a screen shows
 * @property {Wire.Club} club
 * @property {string | null} key
 * @property {string | null} code only if the address has it, and it still works
 * @property {boolean} codeReplaced
 * @property {Wire.Tournament | null} tournament
 * @property {Wire.Tournament | null} last the latest that finished
 * @property {Wire.Season | null} season
 *
 * @typedef {object} Refused
 * @property {"unknown_code" | "needs_key" | "wrong_key" | "lost" | "shut"} reason `lost` if it could read before
 * @property {string | null} name the club's, if it is known
 *
 * @typedef {object} Listener
 * @property {(view: View) => void} view
 * @property {(refused: Refused) => void} refused nothing follows it
 * @property {(connected: boolean) => void} [link]
 * @property {(counts: Record<string, number>) => void} [reactions]
 */

/** @param {unknown} problem */
const isRefusal = (problem) => problem instanceof Problem && !problem.passing;

/** @param {unknown} problem */
const isShut = (problem) => problem instanceof Problem && problem.code === "club_shut";

/** Null for what doesn't exist. @template T @param {Promise<T>} reading */
const orNull = (reading) =>
  reading.catch((problem) =>
    isRefusal(problem) && !isShut(problem) ? null : Promise.reject(problem),
  );

/** Follows the club that the page's address names. @param {AbortSignal} pageSignal @param {Listener} on */
export function followClub(pageSignal, on) {
  const [, , named, page] = currentPath().split("/");
  const key = new URLSearchParams(location.search).get("key") || null;
  const typed = named.replace(/%20|-/g, "").toUpperCase();
  const ending = new AbortController();
  const signal = eitherSignal(pageSignal, ending.signal);

  let code = CODE.test(typed) ? typed : null;
  let clubId = code ? null : named;
  /** @type {View | null} */
  let view = null;
  /** @type {{id: string | null, socketId?: string, leaving: AbortController} | null} */
  let following = null;
  const links = { club: true, tournament: true };
  let reading = false;
  let stale = false;

  /** @param {Partial<typeof links>} change */
  function link(change) {
    Object.assign(links, change);
    on.link?.(links.club && links.tournament);
  }

  /** @param {Refused["reason"]} reason @param {string | null} [name] */
  function refuse(reason, name = view?.club.name ?? null) {
    if (!signal.aborted) on.refused({ reason, name });
    ending.abort();
  }

  /** @param {Partial<View>} change */
  function publish(change) {
    if (!view || signal.aborted) return;
    view = { ...view, ...change };
    // Until a chosen tournament's first snapshot, what is on the screen stays there.
    if (following && following.id === (view.tournament?.id ?? null)) on.view(view);
  }

  function choose() {
    if (!view || signal.aborted) return;
    const id = chooseTournament(view.club, view.tournament, view.last);
    const socketId = id ?? view.last?.id;
    if (following?.id === id && following.socketId === socketId) return;
    following?.leaving.abort();
    following = { id, socketId, leaving: new AbortController() };
    link({ tournament: true });
    const until = eitherSignal(signal, following.leaving.signal);
    if (!id) {
      // The club's socket isn't told of a ban or a new name, but the last tournament's is.
      if (socketId) followTournament(socketId, { key, spectator: true }, until, { state: refresh });
      return publish({ tournament: null });
    }
    followTournament(id, { key, spectator: true }, until, {
      state(tournament) {
        publish({ tournament });
        // A ban or a void that changes a podium changes the season too.
        if (isOver(tournament)) refresh();
      },
      link: (connected) => link({ tournament: connected }),
      reactions: (counts) => on.reactions?.(counts),
      refusal: refresh,
    });
  }

  /** @param {Wire.Club} club @param {string} held */
  async function codeWorks(club, held) {
    // The key never yields the code, so the code itself is tried.
    if (club.code) return club.code === held;
    return (await orNull(reads.preview(held, key)))?.id === club.id;
  }

  async function read() {
    await loadRules();
    if (!clubId) {
      const preview = await orNull(reads.preview(typed, key));
      if (!preview) return refuse("unknown_code");
      if (!preview.id) return refuse(key ? "wrong_key" : "needs_key", preview.name);
      clubId = preview.id;
    }
    const club = await orNull(reads.club(clubId, key));
    if (!club) return refuse(view ? "lost" : key ? "wrong_key" : "needs_key");
    const lastId = club.last_tournament_id;
    const { last: oldLast = null, season: oldSeason = null, tournament } = view ?? {};
    const busy = tournament && !isOver(tournament);
    // The screen can go on without any of these, and has no use for the last two while it is busy.
    const [works, last, season] = await Promise.all([
      view && code ? codeWorks(club, code).catch(() => true) : true,
      busy || !lastId ? oldLast : reads.tournament(lastId, key).catch(() => oldLast),
      busy ? oldSeason : reads.season(club.id, key).catch(() => oldSeason),
    ]);
    if (signal.aborted) return;
    if (!works) {
      code = null;
      // A reload could no longer find the club by its code.
      noteAddress(`/c/${club.id}/${page}${location.search}`);
    }
    if (!view) listen(club.id);
    view ??= { club, key, code, codeReplaced: false, tournament: null, last, season };
    publish({ club, code, codeReplaced: view.codeReplaced || !works, last, season });
    choose();
  }

  async function refresh() {
    stale = true;
    if (reading) return;
    reading = true;
    while (stale && !signal.aborted) {
      stale = false;
      try {
        await read();
      } catch (problem) {
        if (isShut(problem)) return refuse("shut");
        if (!(problem instanceof Problem)) reportError(problem);
        if (!view) link({ club: false });
        stale = true;
        await new Promise((resolve) => after(RETRY_MS, signal, () => resolve(null)));
      }
    }
    reading = false;
  }

  /** @param {string} id */
  function listen(id) {
    const socket = keepPinging(`/clubs/${id}/ws${queryString({ key })}`, signal, {
      up() {
        link({ club: true });
        // The pong has the server's time, and the read has what changed while the socket was down.
        socket.send({ type: "ping" });
        refresh();
      },
      down() {
        link({ club: false });
        refresh();
      },
      frame: ({ type }) => type === "changed" && refresh(),
    });
  }

  every(POLL_MS, signal, refresh);
  every(CHOOSE_MS, signal, choose);
  refresh();
}
