// The countdown and the race clock, by the server's time.

import { announce } from "../lib/announce.js";
import { h, pulse, redraw } from "../lib/dom.js";
import { clockText } from "../lib/format.js";
import { sound } from "../lib/sound.js";
import { every, msUntil } from "../lib/time.js";
import { ownSeat } from "./fold.js";

const TICK_MS = 100;
const WARNINGS_S = [60, 30, 10];
// A deadline further off than the longest race clock is a date, and no clock is shown for it.
const LONGEST_MS = 901_000;

/** @param {Wire.Match} match @returns {number | null} */
function msLeft(match) {
  if (match.status === "countdown") return match.clock_s && match.clock_s * 1000;
  const own = ownSeat(match);
  const deadline = (!own?.finished && own?.deadline) || match.deadline;
  return deadline && msUntil(deadline) < LONGEST_MS ? msUntil(deadline) : null;
}

/** @param {Wire.Match} match @param {AbortSignal} signal */
export function raceClock(match, signal) {
  const clock = h("div", { class: "clock", role: "timer", "aria-label": "Time left" });
  const countdown = h("div", { class: "countdown", "aria-hidden": true });

  function tick() {
    if (match.status === "finished") return;
    const left = msLeft(match);
    const seconds = left == null ? null : Math.max(0, Math.ceil(left / 1000));
    clock.hidden = seconds == null;
    clock.classList.toggle("urgent", match.status === "playing" && (seconds ?? Infinity) <= 10);
    redraw(clock, seconds, () => {
      if (match.status === "playing" && WARNINGS_S.includes(seconds ?? 0))
        announce(`${seconds} seconds left.`);
      return clockText(left ?? 0);
    });

    const count =
      match.status === "countdown" && match.starts_at
        ? Math.max(1, Math.ceil(msUntil(match.starts_at) / 1000))
        : 0;
    countdown.hidden = !count;
    redraw(countdown, count, () => {
      if (!count) return null;
      sound("tick");
      announce(`${count}`);
      pulse(countdown);
      return h("b", {}, count);
    });
  }
  every(TICK_MS, signal, tick);

  return {
    clock,
    countdown,
    /** @param {Wire.Match} now */
    update(now) {
      if (match.status === "countdown" && now.status === "playing") {
        sound("go");
        announce("Go!");
      }
      match = now;
      tick();
    },
  };
}
