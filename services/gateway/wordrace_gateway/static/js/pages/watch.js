import { api } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { loadRules } from "../lib/rules.js";
import { every } from "../lib/time.js";
import { linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { pageHead } from "../ui/layout.js";
import { matchRow } from "../ui/match-list.js";
import { empty } from "../ui/notices.js";
import { publicTournaments } from "../ui/tournament-list.js";

const POLL_MS = 3000;
const RACES_SHOWN = 30;
const TOURNAMENTS_POLL_MS = 10_000;
const TOURNAMENTS_SHOWN = 10;

/** @type {import("../lib/router.js").Page} */
export default async function watchPage({ signal }) {
  const list = h("div", "panel");
  async function refresh() {
    const [{ matches }] = await Promise.all([api.live(RACES_SHOWN), loadRules()]);
    redraw(list, matches, () =>
      matches.length
        ? h(
            "ul",
            "match-list",
            matches.map((match) => matchRow(match)),
          )
        : empty(
            "No public race is on",
            "Quick matches and listed challenges show here as they start.",
            linkButton("", "Start one", "/"),
          ),
    );
  }
  await refresh();
  // A failed poll leaves the list as it was until the next.
  every(POLL_MS, signal, () => document.hidden || refresh().catch(() => {}));
  const tournaments = publicTournaments(TOURNAMENTS_SHOWN);
  tournaments.refresh();
  every(TOURNAMENTS_POLL_MS, signal, () => document.hidden || tournaments.refresh());
  return h(
    "div",
    "stack narrow",
    pageHead("Live now", linkButton("primary", [icon("eye"), "Wordrace TV"], "/tv")),
    tournaments.element,
    list,
  );
}
