// Evidence costs a game worker about a second. So a long queue asks for one match's at a time, and
// only for the cases that come into view.

import { admin } from "./api.js";

/** @param {AbortSignal} signal */
export function evidenceLine(signal) {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** Several reports are often about one match. @type {Map<string, Promise<Wire.Evidence>>} */
  const asked = new Map();

  /** @param {Element} element @returns {Promise<void>} */
  const nearView = (element) =>
    new Promise((resolve) => {
      const watcher = new IntersectionObserver(
        (entries) => {
          if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
          watcher.disconnect();
          resolve();
        },
        { rootMargin: "100% 0px" },
      );
      watcher.observe(element);
      signal.addEventListener("abort", () => watcher.disconnect());
    });

  /** @param {string} matchId */
  function ask(matchId) {
    const reading = last.then(() => {
      signal.throwIfAborted();
      return admin.evidence(matchId);
    });
    last = reading.catch(() => asked.delete(matchId));
    asked.set(matchId, reading);
    return reading;
  }

  return {
    /** @param {string} matchId @param {Element} element where it is to be shown */
    async read(matchId, element) {
      await nearView(element);
      return asked.get(matchId) ?? ask(matchId);
    },
    /** @param {string} matchId one that an action has changed */
    forget: (matchId) => void asked.delete(matchId),
  };
}
