// Which of a club's tournaments belongs on its screen.

import { msUntil } from "../lib/time.js";

const MINUTE_MS = 60_000;
// A scheduled tournament's lobby is shown from this long before its start.
const LOBBY_MS = 15 * MINUTE_MS;
// How long an ending is shown if a lobby is open, and how long if none is.
const ENDING_MS = { finished: [22_000, 20 * MINUTE_MS], cancelled: [6000, MINUTE_MS] };

/** @param {{status: string}} tournament */
export const isOver = ({ status }) => status === "finished" || status === "cancelled";

/** @param {{status: string}} tournament */
export const isUnderWay = ({ status }) => status === "playing" || status === "between";

/** @param {{starts_at: string | null}} waiting */
const lobbyIsOpen = ({ starts_at: start }) => !start || msUntil(start) < LOBBY_MS;

/**
 * The club's list and the tournament's socket arrive apart, and the socket is the fresher.
 * @param {Wire.Club} club
 * @param {Wire.Tournament | null} held the one that is being followed
 * @param {Wire.Tournament | null} last the latest that finished
 * @returns {string | null} its id
 */
export function chooseTournament(club, held, last) {
  if (held && isUnderWay(held)) return held.id;
  const open = club.tournaments.filter(({ id }) => !(id === held?.id && isOver(held)));
  const underWay = open.find(isUnderWay);
  if (underWay) return underWay.id;
  // It has left the club's list, so the socket is about to say how it ended.
  if (held && !isOver(held) && !open.some(({ id }) => id === held.id)) return held.id;

  const lobby = open.find(lobbyIsOpen);
  const ended = held && isOver(held) ? held : lobby ? null : last;
  if (ended?.ended_at) {
    const [least, most] = ENDING_MS[ended.status === "finished" ? "finished" : "cancelled"];
    if (-msUntil(ended.ended_at) < (lobby ? least : most)) return ended.id;
  }
  return lobby?.id ?? null;
}
