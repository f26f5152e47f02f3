// The inbox as its socket last sent it, and which of its matches and tournaments are on screen.

/** Fires `change` when the inbox has changed, and `shown` when what is on screen has. */
export const inboxNews = new EventTarget();

/** @type {Wire.Inbox | null} */
let latest = null;
/** @type {Set<{id: string}>} */
const shown = new Set();

export const latestInbox = () => latest;

/** @param {Wire.Inbox | null} inbox */
export function setInbox(inbox) {
  latest = inbox;
  if (inbox) inboxNews.dispatchEvent(new Event("change"));
}

/** The player needs no telling of what they are looking at. @param {string} id @param {AbortSignal} signal */
export function showing(id, signal) {
  if (signal.aborted) return;
  const view = { id };
  shown.add(view);
  signal.addEventListener("abort", () => shown.delete(view));
  inboxNews.dispatchEvent(new Event("shown"));
}

/** @param {Wire.InboxItem | Wire.RaceCall} about */
export const isShown = (about) =>
  [...shown].some(({ id }) => id === (about.match_id ?? about.tournament_id));
