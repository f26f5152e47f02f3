// When a match's secrets come out: its seed, its replay, and all that would spoil it for others.

import { momentText } from "../lib/format.js";
import { msUntil } from "../lib/time.js";

/** Completes "It comes out …". @param {Wire.Match} match */
export function whenOut({ tournament_id: tournamentId, mode, day }) {
  if (tournamentId) return "when the round has ended for everyone";
  if (mode === "challenge") return "when the race is over";
  if (day && msUntil(day.closes_at) > 0) return `on ${momentText(day.closes_at)}`;
  return "when this game is over";
}
