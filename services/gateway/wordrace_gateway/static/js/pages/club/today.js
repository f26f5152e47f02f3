// The members' table for each Daily, today and on past days.

import { clubs } from "../../club/api.js";
import { hosts } from "../../club/facts.js";
import { download, rankTable, replayLink } from "../../club/tables.js";
import { gameTitle, playableGames } from "../../games/catalog.js";
import { api } from "../../lib/api.js";
import { onNewDay } from "../../lib/day.js";
import { h } from "../../lib/dom.js";
import { dayText, durationText, points } from "../../lib/format.js";
import { linkButton } from "../../ui/controls.js";
import { panel } from "../../ui/layout.js";
import { section } from "../../ui/section.js";
import { stepper } from "./stepper.js";

/** @import { Room } from "../../club/follow.js" */

const DAY_MS = 86_400_000;

/** @param {string} day @param {number} count */
const daysBefore = (day, count) =>
  new Date(Date.parse(day) - count * DAY_MS).toISOString().slice(0, 10);

/** @param {Room} room @param {{game: string, level: string}} daily @param {string} date @param {boolean} isToday */
async function dailyPanel({ club, me }, { game, level }, date, isToday) {
  const { entries, replays } = await clubs.daily(club.id, game, level, date);
  const own = entries.find(({ player }) => player.id === me?.id);
  const title = gameTitle({ game, level });
  const timed = entries.some((entry) => entry.taken_ms != null);
  const rows = entries.map((entry) => ({
    ...entry,
    cells: [
      ...(timed
        ? [h("span", "quiet", entry.taken_ms == null ? "–" : durationText(entry.taken_ms))]
        : []),
      points(entry.score),
    ],
    end: replays && replayLink(entry, own?.match_id),
  }));
  return panel(
    title,
    rows.length
      ? rankTable(title, timed ? ["Time", "Score"] : ["Score"], rows, me?.id)
      : h("p", "quiet", isToday ? "No member has a score yet." : "No member has a score."),
    rows.length > 0 && !replays && h("p", "quiet", "Replays come out an hour after the day ends."),
    h(
      "div",
      "actions",
      isToday && !own && linkButton("small", "Play it", `/daily/${game}`),
      hosts(club) &&
        rows.length > 0 &&
        download("CSV", `/clubs/${club.id}/daily/${game}/${level}/table.csv?date=${date}`),
    ),
  );
}

/** @param {Room} room @param {AbortSignal} signal */
export default function today(room, signal) {
  const dailies = playableGames()
    .filter(({ modes }) => modes.includes("daily"))
    .flatMap(({ id, levels }) => levels.map((level) => ({ game: id, level })));
  /** @type {string | undefined} */
  let latest;
  let back = 0;

  async function followDays() {
    const first = await api.today();
    onNewDay(first, signal, ({ date }) => {
      // A past day that is on show stays.
      if (back) back += (Date.parse(date) - Date.parse(latest ?? date)) / DAY_MS;
      latest = date;
      reload();
    });
    return first.date;
  }

  const { element, reload } = section(async () => {
    latest ??= await followDays();
    const date = daysBefore(latest, back);
    const title = back ? dayText(date, { dateStyle: "long" }) : "Today's Dailies";
    const panels = await Promise.all(dailies.map((daily) => dailyPanel(room, daily, date, !back)));
    return [
      stepper(title, "day", { earlier: true, later: back > 0 }, (by) => {
        back = Math.max(0, back - by);
        reload();
      }),
      h("div", "columns-2", panels),
    ];
  });
  return element;
}
