// Players and matches by the day, as a chart and as a table.

import { fill, h } from "../lib/dom.js";
import { dayText, points } from "../lib/format.js";
import { choice } from "../ui/controls.js";
import { table } from "../ui/layout.js";
import { admin } from "./api.js";

/** @typedef {"players" | "new_players" | "matches"} Measure */

/** @type {Record<Measure, string>} */
const MEASURES = { players: "Players", new_players: "New players", matches: "Matches" };

/** @param {Wire.DayActivity} day */
const shortDay = ({ date }) => dayText(date, { month: "short", day: "numeric" });

/** @param {Wire.DayActivity[]} days @param {Measure} measure */
function chart(days, measure) {
  const most = Math.max(...days.map((day) => day[measure]));
  const today = days[days.length - 1];
  const summary = `${points(today[measure])} today, and at most ${points(most)} in a day`;
  const bars = days.map((day) =>
    h("span", {
      title: `${shortDay(day)}: ${points(day[measure])}`,
      "--share": day[measure] / Math.max(1, most),
    }),
  );
  return [
    h("p", "quiet", summary),
    h("div", { class: "day-bars", role: "img", "aria-label": `${MEASURES[measure]} by day` }, bars),
    h("p", "axis quiet", h("span", {}, shortDay(days[0])), shortDay(today)),
  ];
}

export async function activityReport() {
  const { days } = await admin.activity();
  if (!days.length) return h("p", "quiet", "Nothing has happened yet.");
  const plot = h("div", {}, chart(days, "players"));
  const rows = days
    .toReversed()
    .map((day) => [shortDay(day), ...[day.players, day.new_players, day.matches].map(points)]);
  return [
    choice("Each day's", Object.entries(MEASURES), "players", (measure) =>
      fill(plot, chart(days, /** @type {Measure} */ (measure))),
    ),
    plot,
    h(
      "details",
      {},
      h("summary", {}, "The numbers"),
      table(["Day", ...Object.values(MEASURES)], rows),
    ),
  ];
}
