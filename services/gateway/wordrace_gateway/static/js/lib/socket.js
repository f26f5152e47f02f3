// A WebSocket that keeps coming back, until its signal ends it.

const RETRY_MS = [150, 500, 1000, 2000, 4000];
const CONNECT_TIMEOUT_MS = 10_000;

/**
 * @param {string} path under /api/v1
 * @param {AbortSignal} signal
 * @param {{frame: (frame: any) => void, up?: () => void, down?: () => void}} on
 */
export function keepSocket(path, signal, on) {
  /** @type {WebSocket | null} */
  let socket = null;
  let failures = 0;
  let timer = 0;

  function drop() {
    clearTimeout(timer);
    const old = socket;
    socket = null;
    if (!old) return;
    old.onmessage = old.onclose = null;
    // Browsers report an error for a socket that is closed while it connects.
    old.onopen = () => old.close();
    if (old.readyState === WebSocket.OPEN) old.close();
  }

  function open() {
    drop();
    if (signal.aborted) return;
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1${path}`);
    timer = setTimeout(retry, CONNECT_TIMEOUT_MS);
    socket.onopen = () => {
      clearTimeout(timer);
      on.up?.();
    };
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.type !== "error") failures = 0;
      on.frame(frame);
    };
    socket.onclose = retry;
  }

  function retry() {
    drop();
    on.down?.();
    const waitMs = RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)];
    // The spread keeps a gateway's clients from all coming back in the same instant.
    if (navigator.onLine) timer = setTimeout(open, waitMs * (0.75 + Math.random() / 2));
  }

  signal.addEventListener("abort", drop);
  addEventListener("online", open, { signal });
  addEventListener("offline", retry, { signal });
  // A phone that slept may hold a socket that died without a word.
  document.addEventListener("visibilitychange", () => document.hidden || open(), { signal });
  open();

  return {
    reopen: open,
    /** Give this socket up for lost. */
    retry,
    /** @param {object} frame */
    send(frame) {
      if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
    },
  };
}
