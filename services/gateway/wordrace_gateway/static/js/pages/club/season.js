// The season's table, and those of past seasons.

import { clubs } from "../../club/api.js";
import { hosts } from "../../club/facts.js";
import { download, rankTable } from "../../club/tables.js";
import { h } from "../../lib/dom.js";
import { momentText, points } from "../../lib/format.js";
import { button, confirm } from "../../ui/controls.js";
import { empty } from "../../ui/notices.js";
import { awaitCounted } from "./counted.js";
import { section } from "../../ui/section.js";
import { stepper } from "./stepper.js";

/** @param {import("../../club/follow.js").Room} room */
export default function seasonTab(room) {
  /** @type {number | null} */
  let wanted = null;

  const startAfresh = () =>
    confirm(
      "Start a new season?",
      "Everyone goes back to 0 points. This season stays readable, but can't be reopened.",
      "Start a new season",
      async () => {
        await clubs.newSeason(room.club.id);
        wanted = null;
        await reload();
      },
    );

  const { element, reload } = section(async () => {
    const { club, me } = room;
    if (!wanted) await awaitCounted(club);
    const {
      season,
      seasons,
      entries,
      started_at: from,
      ended_at: to,
    } = await clubs.season(club.id, wanted);
    const rows = entries.map((entry) => ({
      ...entry,
      cells: [entry.played, entry.wins, points(entry.points)],
    }));
    return h(
      "section",
      "panel narrow",
      stepper(
        `Season ${season}`,
        "season",
        { earlier: season > 1, later: season < seasons },
        (by) => {
          wanted = season + by;
          reload();
        },
      ),
      h(
        "p",
        "quiet centred",
        to ? `${momentText(from)} to ${momentText(to)}` : `Since ${momentText(from)}`,
      ),
      rows.length
        ? rankTable("Season table", ["Played", "Firsts", "Points"], rows, me?.id)
        : empty("No points yet", "Each finished tournament adds its points here."),
      hosts(club) &&
        rows.length > 0 &&
        h(
          "div",
          "actions",
          download("CSV", `/clubs/${club.id}/season.csv?season=${season}`),
          !to && button("small", "New season", startAfresh),
        ),
    );
  });
  return element;
}
