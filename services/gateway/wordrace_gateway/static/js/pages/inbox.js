import { rivals } from "../inbox/api.js";
import { itemRow } from "../inbox/rows.js";
import { inboxNews, latestInbox } from "../inbox/state.js";
import { h, redraw } from "../lib/dom.js";
import { loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { linkButton } from "../ui/controls.js";
import { pageHead } from "../ui/layout.js";
import { empty } from "../ui/notices.js";

const nothing = () =>
  empty(
    "Nothing here yet",
    "Challenges, rematches, results and your clubs' tournaments arrive here.",
    linkButton("primary", "Find a rival", "/"),
  );

/** @type {import("../lib/router.js").Page} */
export default async function inboxPage({ signal }) {
  const [me] = await Promise.all([whoAmI(), loadRules()]);
  const list = h("div", "panel", nothing());
  const element = h("div", "stack narrow", pageHead("Inbox"), list);
  if (!me) return element;
  const meId = me.id;
  let inbox = await rivals.inbox();
  /** These were unread on this visit, and stay marked until it ends. @type {Set<string>} */
  let fresh = new Set();

  function draw() {
    const { items } = inbox;
    const unread = items.filter(({ read }) => !read).map(({ id }) => id);
    fresh = new Set([...items.map(({ id }) => id).filter((id) => fresh.has(id)), ...unread]);
    // If this fails they stay unread, which loses nothing.
    if (unread.length && !document.hidden) rivals.markRead(unread).catch(() => {});
    const rows = () => items.map((item) => itemRow(item, meId, fresh.has(item.id)));
    const facts = items.map((item) => ({ ...item, read: null }));
    redraw(list, facts, () => (items.length ? h("ul", "match-list", rows()) : nothing()));
  }

  function changed() {
    inbox = latestInbox() ?? inbox;
    draw();
  }
  inboxNews.addEventListener("change", changed, { signal });
  document.addEventListener("visibilitychange", changed, { signal });
  draw();
  return element;
}
