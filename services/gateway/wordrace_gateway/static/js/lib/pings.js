// A socket that is pinged, so that a dead one is noticed and the server's time stays known.

import { keepSocket } from "./socket.js";
import { every, setServerTime } from "./time.js";

const PING_MS = 5000;
const SILENCE_MS = 12_000;

/** @type {typeof keepSocket} */
export function keepPinging(path, signal, on) {
  let heardAtMs = performance.now();

  const socket = keepSocket(path, signal, {
    ...on,
    up() {
      heardAtMs = performance.now();
      on.up?.();
    },
    down() {
      heardAtMs = performance.now();
      on.down?.();
    },
    frame(frame) {
      heardAtMs = performance.now();
      if ("now" in frame) setServerTime(frame.now);
      on.frame(frame);
    },
  });

  every(PING_MS, signal, () => {
    // A hidden tab's timers are slowed, so its silence says nothing of the socket.
    if (!document.hidden && performance.now() - heardAtMs > SILENCE_MS) socket.retry();
    else socket.send({ type: "ping" });
  });

  return socket;
}
