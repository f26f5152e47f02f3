// The moderators' page. Its section, or the file that is open, is in the address.

import { noteRecord } from "../admin/acting.js";
import { activityReport } from "../admin/activity.js";
import { admin } from "../admin/api.js";
import { clubFile, matchFile, playerFile } from "../admin/files.js";
import { adminAddress } from "../admin/links.js";
import { heldQueue, reportQueue } from "../admin/queue.js";
import { recordPanel } from "../admin/record.js";
import { search } from "../admin/search.js";
import { statusReport } from "../admin/status.js";
import { h } from "../lib/dom.js";
import { points } from "../lib/format.js";
import { showAgain } from "../lib/router.js";
import { loadRules } from "../lib/rules.js";
import { refreshMe } from "../lib/session.js";
import { button, tabs } from "../ui/controls.js";
import { pageHead, panel } from "../ui/layout.js";
import { empty, explain, homeLink, notice } from "../ui/notices.js";
import { section } from "../ui/section.js";

/** @import { Child } from "../lib/dom.js" */

/** @type {Record<string, [title: string, draw: (meId: string, signal: AbortSignal, query: URLSearchParams) => Child | Promise<Child>]>} */
const SECTIONS = {
  reports: ["Reports", reportQueue],
  held: ["Held", heldQueue],
  search: ["Search", (_, __, query) => search(query.get("q") ?? "")],
  record: ["Record", () => recordPanel({})],
  status: [
    "Status",
    () => [
      panel("Status", section(statusReport).element),
      panel("Activity", section(activityReport).element),
    ],
  ],
};
const FILES = { player: playerFile, club: clubFile, match: matchFile };

/** @param {string | undefined} shown */
function sectionTabs(shown) {
  const strip = tabs(
    "Section",
    Object.entries(SECTIONS).map(([show, [title]]) => [
      adminAddress({ show }),
      title,
      show === shown,
    ]),
  );
  // The queue that is on show counts itself, as its cases are dealt with.
  for (const [place, show] of /** @type {const} */ (["reports", "held"]).entries()) {
    if (show === shown) continue;
    admin[show](null).then(
      ({ total }) => total && strip.children[place].append(` (${points(total)})`),
      () => {},
    );
  }
  return strip;
}

/** @type {import("../lib/router.js").Page} */
export default async function adminPage({ query, signal }) {
  const me = await refreshMe();
  if (!me?.moderator)
    return notice("SHUT", "For moderators", "This page is for the site's moderators.", homeLink());
  const file = Object.entries(FILES).find(([name]) => query.get(name));
  const shown = Object.keys(SECTIONS).find((name) => name === query.get("show")) ?? "reports";
  const draw = async () => {
    // The rules come from the game service, and the status must show while that is down.
    if (file || shown !== "status") await Promise.all([loadRules(), noteRecord()]);
    if (file) return file[1](query.get(file[0]) ?? "", me.id);
    return SECTIONS[shown][1](me.id, signal, query);
  };
  // The other sections stay within reach of one that fails.
  const content = await draw().catch((problem) =>
    empty("This can't be shown", explain(problem), button("", "Try again", showAgain)),
  );
  return h(
    "div",
    "stack narrow admin",
    pageHead("Moderation"),
    sectionTabs(file ? undefined : shown),
    content,
  );
}
