// Whole-screen states: loading, empty, missing and failed.

import { Problem, api, banText } from "../lib/api.js";
import { h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

const PROBE_MS = [2000, 3000, 5000, 10_000];
// A proxy gives these while the gateway is away.
const BAD_GATEWAY = [502, 504];

export const loading = (text = "Loading") =>
  h("div", { class: "notice", "aria-busy": true }, h("span", "flag waving"), h("h1", {}, text));

/** @param {string} word spelt in tiles */
export const tiles = (word) =>
  h(
    "span",
    { class: "tiles", role: "img", "aria-label": word, translate: "no" },
    [...word].map((letter) => h("b", {}, letter)),
  );

/** @param {string} word @param {string} title @param {Child} text @param {...Child} actions */
export const notice = (word, title, text, ...actions) =>
  h(
    "div",
    "notice",
    tiles(word),
    h("h1", {}, title),
    h("p", {}, text),
    h("div", "actions", ...actions),
  );

/** @param {string} title @param {string} text @param {...Child} actions */
export const empty = (title, text, ...actions) =>
  h("div", "empty", h("span", "flag"), h("strong", {}, title), h("p", {}, text), ...actions);

export const homeLink = () => h("a", { class: "button", href: "/" }, "Go to the home page");

export const notFound = (text = "There is nothing at this address.") =>
  notice("LOST", "Page not found", text, homeLink());

/** @param {Child} onward */
export const banNotice = (onward) =>
  notice(
    "STOP",
    "You're banned",
    h("span", "ban-told", banText()),
    h("a", { class: "button", href: "/me" }, "Export or erase my data"),
    onward,
  );

/** @param {string} text the server's */
export const shutNotice = (text) => notice("SHUT", "This club is closed", text, homeLink());

/** What to tell the player. A fault of our own is also reported to the console. @param {unknown} problem */
export function explain(problem) {
  if (problem instanceof Problem) return problem.message;
  if (!(problem instanceof DOMException && problem.name === "AbortError")) reportError(problem);
  return "Something went wrong. Try again.";
}

/** Retries once the site answers, if the button is still shown. @param {HTMLElement} again @param {() => unknown} retry */
function retryWhenBack(again, retry) {
  let [tries, timer] = [0, 0];
  async function probe() {
    clearTimeout(timer);
    if (!again.isConnected) return removeEventListener("online", probe);
    const back = navigator.onLine && (await api.today().catch(() => false));
    if (back && again.isConnected) retry();
    wait();
  }
  function wait() {
    clearTimeout(timer);
    timer = setTimeout(probe, PROBE_MS[Math.min(tries++, PROBE_MS.length - 1)]);
  }
  addEventListener("online", probe);
  wait();
}

/** @param {unknown} problem @param {() => unknown} retry */
export function problemNotice(problem, retry) {
  const known = problem instanceof Problem ? problem : null;
  if (known?.status === 404) return notFound(known.message);
  if (known?.code === "banned") return banNotice(homeLink());
  if (known?.code === "club_shut") return shutNotice(known.message);
  if (known?.code === "storage_limit")
    return notice("FULL", "That's all for today", known.message, homeLink());
  const again = h("button", { class: "button primary", onclick: retry }, "Try again");
  if (known?.status === 429)
    return notice("BUSY", "Not just now", known.message, again, homeLink());
  if (known?.code === "offline" || BAD_GATEWAY.includes(known?.status ?? 0))
    retryWhenBack(again, retry);
  if (known?.code !== "offline")
    return notice("OOPS", "That didn't work", explain(problem), again, homeLink());
  return notice("AWAY", "You're offline", known.message, again);
}
