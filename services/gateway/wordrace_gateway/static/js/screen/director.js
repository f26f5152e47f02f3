// Chooses the scene for each view of a club, and keeps it up to date.

import { eitherSignal } from "../lib/signals.js";
import { every, msUntil } from "../lib/time.js";
import { scoresAreLive } from "../tournament/ranks.js";
import { createFrame } from "./frame.js";
import { roundOf } from "./parts.js";
import { cancelled } from "./scenes/cancelled.js";
import { countdown } from "./scenes/countdown.js";
import { highlight } from "./scenes/highlight.js";
import { idle } from "./scenes/idle.js";
import { lobby } from "./scenes/lobby.js";
import { podium } from "./scenes/podium.js";
import { race } from "./scenes/race.js";
import { secret } from "./scenes/secret.js";
import { table } from "./scenes/table.js";

/** @import { View } from "./feed.js" */

/**
 * A scene draws only from the view that it is given, so a hidden name or a removal shows at once.
 * @typedef {object} Scene
 * @property {HTMLElement} element
 * @property {HTMLElement} [foot] goes along the bottom
 * @property {(view: View, tournament: Wire.Tournament) => void} update
 * @property {(view: View, tournament: Wire.Tournament) => void} [tick] redraws what changes with time
 * @property {() => boolean} [over] it has played, and the next scene may come
 *
 * @typedef {(view: View, tournament: Wire.Tournament, signal: AbortSignal) => Scene} MakeScene
 */

const TICK_MS = 100;
// A break shorter than this has room for the table alone.
const REPLAY_BREAK_MS = 9000;

const SCENES = { idle, lobby, countdown, race, secret, highlight, table, podium, cancelled };

/** @param {Wire.Tournament | null} tournament @param {boolean} replayDue @returns {keyof typeof SCENES} */
function sceneFor(tournament, replayDue) {
  if (!tournament) return "idle";
  const { status, next_round_at: next } = tournament;
  if (status === "waiting") return "lobby";
  if (status === "cancelled") return "cancelled";
  if (status === "playing") {
    const start = roundOf(tournament).starts_at;
    if (start && msUntil(start) > 0) return "countdown";
    return scoresAreLive(tournament) ? "race" : "secret";
  }
  if (replayDue && !(next && msUntil(next) < REPLAY_BREAK_MS / 2)) return "highlight";
  return status === "finished" ? "podium" : "table";
}

/** @param {AbortSignal} signal */
export function createDirector(signal) {
  const frame = createFrame();
  /** @type {View | null} */
  let view = null;
  /** @type {{key: string, scene: Scene, leaving: AbortController} | null} */
  let current = null;
  // Only a round that this screen saw being played has its best move replayed.
  let replayDue = false;

  /** @param {boolean} changed the view is new, and not just the time */
  function draw(changed) {
    if (!view) return;
    if (current?.scene.over?.()) replayDue = false;
    const kind = sceneFor(view.tournament, replayDue);
    const key = [kind, view.tournament?.id, view.tournament?.round].join();
    // Every scene but the idle one has a tournament.
    const tournament = /** @type {Wire.Tournament} */ (view.tournament);
    if (current?.key !== key) {
      current?.leaving.abort();
      const leaving = new AbortController();
      const scene = SCENES[kind](view, tournament, eitherSignal(signal, leaving.signal));
      current = { key, scene, leaving };
      frame.stage(scene, kind);
      if (kind === "table") replayDue = false;
      changed = true;
    }
    frame.update(view);
    if (changed) current.scene.update(view, tournament);
    current.scene.tick?.(view, tournament);
  }

  every(TICK_MS, signal, () => draw(false));

  return {
    element: frame.element,
    /** @param {View} now */
    update(now) {
      const [before, after] = [view?.tournament, now.tournament];
      if (!after || after.id !== before?.id || after.round !== before.round) replayDue = false;
      else if (before.status === "playing" && after.status !== "playing")
        replayDue = !after.next_round_at || msUntil(after.next_round_at) > REPLAY_BREAK_MS;
      view = now;
      draw(true);
    },
  };
}
