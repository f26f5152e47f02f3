// Keeps a phone's screen on between rounds, where the browser allows it.

/** @param {AbortSignal} signal @returns {(wanted: boolean) => void} */
export function stayAwake(signal) {
  /** @type {Promise<WakeLockSentinel | null> | null} */
  let held = null;

  /** @param {boolean} wanted */
  function hold(wanted) {
    if (wanted) held ??= navigator.wakeLock?.request("screen").catch(() => null) ?? null;
    else held?.then((lock) => lock?.release());
    if (!wanted) held = null;
  }

  // The browser drops the lock whenever the page is hidden.
  function renew() {
    if (!held || document.hidden) return;
    hold(false);
    hold(true);
  }
  document.addEventListener("visibilitychange", renew, { signal });
  signal.addEventListener("abort", () => hold(false));
  return hold;
}
