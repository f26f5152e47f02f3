// Keeps a page true as the server's day runs out.

import { api } from "./api.js";
import { h, redraw } from "./dom.js";
import { roughly } from "./format.js";
import { every, msUntil, setServerTime } from "./time.js";

const LOOK_MS = 2000;

/** @param {Wire.Today} today @param {AbortSignal} signal @param {(today: Wire.Today) => unknown} act */
export function onNewDay(today, signal, act) {
  let asking = false;
  async function ask() {
    if (asking || document.hidden) return;
    asking = true;
    const latest = await api.today().catch(() => null);
    asking = false;
    if (!latest || signal.aborted) return;
    setServerTime(latest.now);
    if (latest.date !== today.date) act((today = latest));
  }
  setServerTime(today.now);
  every(LOOK_MS, signal, () => msUntil(today.ends_at) <= 0 && ask());
  // The page's own count of time may stand still while the device sleeps.
  document.addEventListener("visibilitychange", ask, { signal });
}

/** Such as "3 hours", and counting down. @param {string} moment @param {AbortSignal} signal */
export function timeLeft(moment, signal) {
  const element = h("span");
  function draw() {
    const text = roughly(msUntil(moment));
    redraw(element, text, () => text);
  }
  draw();
  every(LOOK_MS, signal, draw);
  return element;
}
