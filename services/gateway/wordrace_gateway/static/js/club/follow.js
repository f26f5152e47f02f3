// Keeps a club up to date. Its socket only says that the club is worth fetching again.

import { Problem } from "../lib/api.js";
import { keepSocket } from "../lib/socket.js";
import { after, sleep } from "../lib/time.js";
import { clubs } from "./api.js";

// Every phone hears of a change at once, so a larger club spreads its fetches over a longer time.
const SPREAD_PER_MEMBER_MS = 5;
const LONGEST_SPREAD_MS = 1500;
const RETRY_MS = 3000;

/**
 * @typedef {object} Room a club, as one viewer has it
 * @property {Wire.Club} club the latest
 * @property {Wire.Me | null} me
 * @property {() => Promise<void>} refresh fetches it now, after a change that this viewer made
 */

/**
 * @param {Wire.Club} club @param {Wire.Me | null} me @param {AbortSignal} signal
 * @param {{change: () => void, gone: (why: Problem) => void}} on `gone` when the viewer may no longer read it
 * @returns {Room}
 */
export function followClub(club, me, signal, on) {
  const room = { club, me, refresh };
  let asked = 0;
  let due = false;

  async function refresh() {
    const turn = ++asked;
    try {
      const latest = await clubs.read(club.id);
      if (turn !== asked || signal.aborted) return;
      room.club = latest;
      on.change();
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      if (turn !== asked || signal.aborted) return;
      if (problem.status === 404 || problem.code === "club_shut") on.gone(problem);
      else if (problem.passing) after(RETRY_MS, signal, soon);
    }
  }

  async function soon() {
    if (due) return;
    due = true;
    await sleep(
      Math.random() * Math.min(LONGEST_SPREAD_MS, room.club.members * SPREAD_PER_MEMBER_MS),
    );
    due = false;
    if (!signal.aborted) await refresh();
  }

  // A change may have been missed while the socket was down, and a refusal is a frame too.
  keepSocket(`/clubs/${club.id}/ws`, signal, { up: soon, frame: soon });
  return room;
}
