// Tells the player things: through a screen reader, or in a toast.

import { byId, h } from "./dom.js";

const MAX_ANNOUNCEMENTS = 6;
const TOAST_MS = 4500;

/** @param {string} text */
export function announce(text) {
  const log = byId("announcer");
  log.append(h("p", {}, text));
  if (log.children.length > MAX_ANNOUNCEMENTS) log.firstElementChild?.remove();
}

/** @param {string} text */
export function toast(text) {
  const element = h("p", "toast", text);
  // All that lies outside an open dialog is dimmed, and hidden from screen readers.
  (document.querySelector("dialog[open] .toasts") ?? byId("toasts")).replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/** For when what it said has stopped being true. */
export const dropToast = () => byId("toasts").replaceChildren();
