// A part of a page that is made again whenever the inbox has news.

import { refill } from "../lib/dom.js";
import { rivals } from "./api.js";
import { inboxNews, latestInbox } from "./state.js";

/**
 * Only the first drawing can fail. A later failure leaves the part as it was.
 * @param {HTMLElement} element @param {AbortSignal} signal
 * @param {(inbox: Wire.Inbox) => Promise<import("../lib/dom.js").Child>} build
 * @param {(item: Wire.InboxItem) => unknown} [mattersOf] what of an item is worth making it again for
 */
export async function withInbox(element, signal, build, mattersOf = (item) => item) {
  let drawing = "";

  /** @param {Wire.Inbox} inbox */
  async function draw(inbox) {
    const facts = JSON.stringify([inbox.items.map(mattersOf), inbox.racing]);
    if (facts === drawing) return;
    drawing = facts;
    const content = await build(inbox);
    if (facts === drawing) refill(element, content);
  }

  function changed() {
    const inbox = latestInbox();
    if (inbox) draw(inbox).catch(() => (drawing = ""));
  }
  const first = latestInbox() ?? (await rivals.inbox());
  inboxNews.addEventListener("change", changed, { signal });
  await draw(latestInbox() ?? first);
}
