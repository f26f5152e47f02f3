// Which of a club's tournaments a phone shows, and how it moves from one to the next.

import { toast } from "../lib/announce.js";
import { Problem } from "../lib/api.js";
import { msUntil } from "../lib/time.js";
import { explain } from "../ui/notices.js";
import { tournaments } from "./api.js";
import { enter } from "./joining.js";
import { enteredLobbies } from "./memory.js";

// A host changes a lobby by making a new one and then ending the old, which takes less than this.
const CHANGE_MS = 30_000;
const CARRIED_FOR_MS = 6 * 60 * 60_000;
const LIVELY_MS = 30 * 60_000;

/** It is on, is about to start or has only just finished. @param {Wire.Tournament | Wire.TournamentSummary} tournament */
export function isLively({ status, starts_at: startsAt, ended_at: endedAt }) {
  if (endedAt) return status === "finished" && -msUntil(endedAt) < LIVELY_MS;
  return status !== "waiting" || !startsAt || msUntil(startsAt) < LIVELY_MS;
}

/**
 * The tournament that has taken the place of one that is over, if any has.
 * @param {Wire.Club} club @param {Wire.Tournament} old
 */
export function successor(club, { id, status, ended_at: endedAt }) {
  if (!endedAt) return undefined;
  const changed = status === "cancelled";
  const sinceMs = Date.parse(endedAt) - (changed ? CHANGE_MS : 0);
  return club.tournaments.findLast(
    (each) =>
      each.id !== id && Date.parse(each.created_at) >= sinceMs && (changed || isLively(each)),
  );
}

/**
 * A final result stays up for a while, unless a tournament that was made since is on or about to start.
 * @param {Wire.Club} club @param {Wire.Tournament | null} shown @returns {string | null}
 */
export function idToShow(club, shown) {
  const underWay = club.tournaments.find(({ status }) => status !== "waiting");
  if (underWay) return underWay.id;
  if (!shown || club.tournaments.some(({ id }) => id === shown.id)) return club.tournament_id;
  if (shown.ended_at && -msUntil(shown.ended_at) >= LIVELY_MS) return club.tournament_id;
  const next = shown.status === "cancelled" ? club.tournament_id : null;
  return successor(club, shown)?.id ?? next ?? shown.id;
}

/** If a host has replaced the lobby that this player joined, join the new one. @param {Wire.Club} club */
export async function carryOver(club) {
  const id = enteredLobbies.get(club.id);
  if (!id || !club.role || !club.tournaments.length) return;
  if (club.tournaments.some((each) => each.id === id)) return;
  enteredLobbies.set(club.id, null);
  try {
    const old = await tournaments.read(id);
    const calledOff = old.status === "cancelled" && old.end_reason === "host";
    const recent = old.ended_at && -msUntil(old.ended_at) < CARRIED_FOR_MS;
    const next = calledOff && recent && old.you != null && successor(club, old);
    if (next) await enter(next);
  } catch (problem) {
    if (problem instanceof Problem && problem.passing) enteredLobbies.set(club.id, id);
    else toast(explain(problem));
  }
}
