// The club's finished tournaments, a page at a time.

import { clubs } from "../../club/api.js";
import { h } from "../../lib/dom.js";
import { button } from "../../ui/controls.js";
import { empty } from "../../ui/notices.js";
import { tournamentRow } from "../../ui/tournament-list.js";
import { awaitCounted } from "./counted.js";
import { section } from "../../ui/section.js";

/** @param {import("../../club/follow.js").Room} room */
export default function past({ club }) {
  const list = h("ul", "match-list");
  const more = button("", "Show more", async () => add(await clubs.past(club.id, cursor)));
  /** @type {string | null} */
  let cursor = null;

  /** @param {Wire.TournamentList} page */
  function add(page) {
    list.append(...page.tournaments.map(tournamentRow));
    cursor = page.next_cursor;
    more.hidden = !cursor;
  }

  return section(async () => {
    add(await awaitCounted(club));
    return h(
      "section",
      "panel narrow",
      h("h2", {}, "Past tournaments"),
      list.children.length
        ? [list, more]
        : empty("None yet", "Each is kept here, with its replays."),
    );
  }).element;
}
