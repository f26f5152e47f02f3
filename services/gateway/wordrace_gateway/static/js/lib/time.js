// Timers that end with the page, and the server's clock.

/** @param {number} ms @returns {Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {number} ms @param {AbortSignal} signal @param {() => unknown} act */
export function every(ms, signal, act) {
  if (signal.aborted) return;
  const timer = setInterval(act, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** @param {number} ms @param {AbortSignal} signal @param {() => unknown} act */
export function after(ms, signal, act) {
  setTimeout(() => signal.aborted || act(), ms);
}

// Counted from a monotonic clock, so that setting the device's clock changes nothing.
let serverAheadMs = Date.now() - performance.now();

/** @param {string} now the server's time, as it just gave it */
export function setServerTime(now) {
  serverAheadMs = Date.parse(now) - performance.now();
}

export const serverNowMs = () => performance.now() + serverAheadMs;

/** @param {string} moment */
export const msUntil = (moment) => Date.parse(moment) - serverNowMs();
