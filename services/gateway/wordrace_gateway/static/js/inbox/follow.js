// Keeps the inbox live on every page: its count in the header and the title, and calls to a race.

import { announce } from "../lib/announce.js";
import { byId, fill, h } from "../lib/dom.js";
import { setTitleNews } from "../lib/router.js";
import { keepSocket } from "../lib/socket.js";
import { icon } from "../ui/icons.js";
import { rivals } from "./api.js";
import { raceCalls } from "./calls.js";
import { inboxNews, isShown, latestInbox, setInbox } from "./state.js";
import { itemTitle } from "./words.js";

/** @param {AbortSignal} signal ends when the player changes */
export function followInbox(signal) {
  const link = byId("inbox-link");
  const calls = raceCalls(signal, draw);
  /** Seen in this tab, whether or not the server has heard so yet. @type {Set<string>} */
  let seen = new Set();

  const unread = () =>
    (latestInbox()?.items ?? []).filter(({ id, read }) => !read && !seen.has(id));

  function draw() {
    const count = unread().length;
    fill(link, icon("bell"), count > 0 && h("b", "count", count));
    link.ariaLabel = count ? `Inbox, ${count} unread` : "Inbox";
    setTitleNews(
      [count && `(${count})`, calls.any() && "The race is on!"].filter(Boolean).join(" "),
    );
  }

  function look() {
    // A result that comes to a tab in the background has been seen by nobody.
    const ids = document.hidden
      ? []
      : unread()
          .filter(isShown)
          .map(({ id }) => id);
    for (const id of ids) seen.add(id);
    if (ids.length) rivals.markRead(ids).catch(() => ids.forEach((id) => seen.delete(id)));
    calls.update(latestInbox()?.racing ?? []);
    draw();
  }

  keepSocket("/me/ws", signal, {
    frame(frame) {
      if (frame.type !== "inbox") return;
      const before = latestInbox()?.items;
      const { items } = /** @type {Wire.Inbox} */ (frame);
      seen = new Set(items.map(({ id }) => id).filter((id) => seen.has(id)));
      setInbox(frame);
      const fresh = before && unread().find(({ id }) => before.every((old) => old.id !== id));
      if (fresh) announce(itemTitle(fresh));
    },
  });
  for (const kind of ["change", "shown"]) inboxNews.addEventListener(kind, look, { signal });
  document.addEventListener("visibilitychange", look, { signal });
  signal.addEventListener("abort", () => {
    link.hidden = true;
    setInbox(null);
    setTitleNews("");
  });
  link.hidden = false;
  draw();
}
