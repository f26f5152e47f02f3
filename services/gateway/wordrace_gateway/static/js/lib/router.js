// Shows the page for the address. A page's work ends with its signal.

import { loading, problemNotice } from "../ui/notices.js";
import { mendedAddress } from "./arrival.js";
import { byId, fill } from "./dom.js";
import { checkPlayer } from "./session.js";
import { currentPath, prefixed, unprefixed } from "./site.js";
import { after } from "./time.js";

/**
 * @typedef {{params: string[], query: URLSearchParams, signal: AbortSignal}} Visit
 * @typedef {(visit: Visit) => HTMLElement | Promise<HTMLElement>} Page
 * @typedef {[RegExp, () => Promise<{default: Page}>]} Route
 */

const LOADING_AFTER_MS = 250;
const RELOAD_GAP_MS = 10_000;

/** @type {Route[]} */
let table = [];
let visiting = new AbortController();
let shownAddress = "";
const address = () => currentPath() + location.search;

/** @param {string} to @param {{replace?: boolean}} [options] */
export function go(to, { replace = false } = {}) {
  history[replace || to === address() ? "replaceState" : "pushState"](null, "", prefixed(to));
  return show();
}

/** Record a page's own change of state in the address. @param {string} to */
export function noteAddress(to) {
  history.replaceState(null, "", prefixed(to));
  shownAddress = address();
}

export const showAgain = () => show();

/** End the page's work, and show this in its place. @param {HTMLElement} element */
export function interrupt(element) {
  visiting.abort();
  fill(byId("main"), element);
  setTitle(element.querySelector("h1")?.textContent ?? "Wordrace");
  scrollTo(0, 0);
  byId("main").focus({ preventScroll: true });
}

let [pageTitle, titleNews] = [document.title, ""];

/** @param {string} title */
export function setTitle(title) {
  pageTitle = title === "Wordrace" ? title : `${title} · Wordrace`;
  document.title = titleNews + pageTitle;
}

/** It goes before every page's title. @param {string} news */
export function setTitleNews(news) {
  titleNews = news && `${news} `;
  document.title = titleNews + pageTitle;
}

async function show() {
  const first = !shownAddress;
  const samePage = shownAddress.split("?")[0] === currentPath();
  const focusedId = document.activeElement?.id;
  shownAddress = address();
  if (!first && !samePage) checkPlayer();
  visiting.abort();
  visiting = new AbortController();
  const { signal } = visiting;
  const main = byId("main");
  let ready = false;
  after(
    samePage ? 4 * LOADING_AFTER_MS : LOADING_AFTER_MS,
    signal,
    () => ready || fill(main, loading()),
  );
  const element = await build(signal).catch((problem) => problemNotice(problem, show));
  ready = true;
  if (signal.aborted) return;
  fill(main, element);
  setTitle(element.dataset.title ?? main.querySelector("h1")?.textContent ?? "Wordrace");
  for (const link of document.querySelectorAll("#nav a")) {
    link.ariaCurrent = link.getAttribute("href") === prefixed(currentPath()) ? "page" : null;
  }
  if (first) return;
  if (!samePage) scrollTo(0, 0);
  const kept = samePage && focusedId ? document.getElementById(focusedId) : null;
  (kept ?? main).focus({ preventScroll: true });
}

/** @param {AbortSignal} signal */
async function build(signal) {
  const [pathname, search] = [currentPath(), location.search];
  const [pattern, load] = /** @type {Route} */ (table.find(([each]) => each.test(pathname)));
  const page = await load().catch(reloadRelease);
  const params = pattern.exec(pathname)?.slice(1) ?? [];
  signal.throwIfAborted();
  return page.default({ params, query: new URLSearchParams(search), signal });
}

/**
 * A module is missing: this tab has outlived its release, or is offline. A fresh page mends the
 * first and explains the second.
 * @param {unknown} failure @returns {Promise<never>}
 */
export function reloadRelease(failure) {
  const [entry] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (entry?.type === "reload" && performance.now() < RELOAD_GAP_MS) throw failure;
  location.reload();
  return new Promise(() => {});
}

/** @param {Route[]} routes the last must match any address */
export function startRouter(routes) {
  table = routes;
  // This also adds the slash after a bare prefix, which is outside the scope of the installed app.
  const { pathname, search, hash } = location;
  const meant = prefixed(mendedAddress(currentPath(), search, hash));
  if (meant !== pathname + search + hash) history.replaceState(null, "", meant);
  addEventListener("popstate", () => address() !== shownAddress && show());
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || link.origin !== location.origin || link.hash) return;
    const path = unprefixed(link.pathname);
    if (!path || link.matches("[download], [data-external]")) return;
    event.preventDefault();
    go(path + link.search);
  });
  return show();
}
