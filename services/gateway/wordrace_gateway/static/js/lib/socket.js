// A WebSocket that keeps coming back, until its signal ends it.

import { playerRefusal } from "./api.js";
import { checkPlayer } from "./session.js";
import { socketUrl } from "./site.js";
import { watchTrouble } from "./socket-trouble.js";

const RETRY_MS = [150, 500, 1000, 2000, 4000];
const CONNECT_TIMEOUT_MS = 10_000;
const STALL_MS = 3000;
const QUIET_FAILURES = 2;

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
  let stalling = 0;
  let startedAtMs = 0;
  let opened = false;
  const trouble = watchTrouble(path);

  function drop() {
    clearTimeout(timer);
    clearTimeout(stalling);
    const old = socket;
    socket = null;
    if (!old) return;
    old.onmessage = old.onclose = null;
    // Browsers report an error for a socket that is closed while it connects.
    old.onopen = () => old.close();
    if (old.readyState === WebSocket.OPEN) old.close();
    // But a handshake that hangs would keep every later one to this host waiting behind it.
    else setTimeout(() => old.close(), startedAtMs + CONNECT_TIMEOUT_MS - performance.now());
  }

  function open() {
    drop();
    if (signal.aborted) return;
    socket = new WebSocket(socketUrl(path));
    timer = setTimeout(retry, CONNECT_TIMEOUT_MS);
    startedAtMs = performance.now();
    stalling = setTimeout(trouble.suspect, STALL_MS);
    opened = false;
    socket.onopen = () => {
      clearTimeout(timer);
      clearTimeout(stalling);
      opened = true;
      trouble.clear();
      // A device that was signed out during the gap has just been let in as a spectator.
      if (failures) checkPlayer();
      on.up?.();
    };
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.type !== "error") failures = 0;
      const detail = frame.type === "error" && playerRefusal(frame.code);
      // With no move to answer, it only says why the socket is closing, which the shell explains.
      if (!detail) on.frame(frame);
      else if (frame.n != null) on.frame({ ...frame, detail });
    };
    socket.onclose = retry;
  }

  function retry() {
    drop();
    on.down?.();
    // A gateway's restart costs each of its clients a quick try or two, which need no explaining.
    const odd = failures >= QUIET_FAILURES || performance.now() > startedAtMs + STALL_MS;
    if (!navigator.onLine) trouble.clear();
    else if (!opened && odd && !signal.aborted) trouble.suspect();
    const waitMs = RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)];
    // The spread keeps a gateway's clients from all coming back in the same instant.
    if (navigator.onLine) timer = setTimeout(open, waitMs * (0.75 + Math.random() / 2));
  }

  signal.addEventListener("abort", drop);
  signal.addEventListener("abort", trouble.clear);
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
