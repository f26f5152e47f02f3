// One tournament's socket, which only listens.

import { queryString } from "../lib/api.js";
import { keepPinging } from "../lib/pings.js";
import { fold } from "./fold.js";

/**
 * @typedef {object} Listener
 * @property {(tournament: Wire.Tournament) => void} state
 * @property {(connected: boolean) => void} [link]
 * @property {(counts: Record<string, number>) => void} [reactions]
 * @property {(error: Wire.Error) => void} [refusal] the socket goes on trying until the signal ends it
 */

/**
 * @param {string} id
 * @param {{key?: string | null, spectator?: boolean}} viewer either gives a spectator's view
 * @param {AbortSignal} signal
 * @param {Listener} on
 */
export function followTournament(id, { key, spectator }, signal, on) {
  /** @type {Wire.Tournament | null} */
  let tournament = null;
  // This socket has had its snapshot.
  let synced = false;
  const query = queryString({ key, spectator: spectator ? 1 : null });

  const socket = keepPinging(`/tournaments/${encodeURIComponent(id)}/ws${query}`, signal, {
    up: () => (synced = false),
    down() {
      synced = false;
      on.link?.(false);
    },
    /** @param {Wire.TournamentFrame} frame */
    frame(frame) {
      const before = tournament;
      tournament = fold(tournament, frame);
      if (frame.type === "error") on.refusal?.(frame);
      if (frame.type === "reactions") on.reactions?.(frame.counts);
      if (frame.type === "snapshot" && !synced) {
        synced = true;
        on.link?.(true);
      }
      if (tournament && tournament !== before) on.state(tournament);
    },
  });

  return {
    /** The caller has changed, so the socket must be theirs. */
    reopen: socket.reopen,
  };
}
