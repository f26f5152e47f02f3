// With nothing on: when the next tournament is, the way in, the season and the last winner.

import { h, redraw } from "../../lib/dom.js";
import { plural, points } from "../../lib/format.js";
import { siteName } from "../../lib/site.js";
import { icon } from "../../ui/icons.js";
import { loopbackNote } from "../../ui/loopback.js";
import { codeTiles, nameOf, qrCode, timeLeft, withoutCode } from "../parts.js";

/** @import { View } from "../feed.js" */

const TOP_ROWS = 8;
const MAX_WINNERS = 2;

/** The screen's own zone is named, since a stream's viewers may be in another. @param {string} moment */
const whenText = (moment) =>
  new Date(moment).toLocaleString("en", {
    weekday: "long",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });

/** @param {string | null | undefined} start */
const coming = (start) =>
  start
    ? [
        h("h2", "kicker", "Next tournament in"),
        h("b", { role: "timer" }, timeLeft(start)),
        h("p", {}, whenText(start)),
      ]
    : [
        h("h2", {}, "No tournament is on"),
        h("p", {}, "The next will appear here when a host opens it."),
      ];

/** @param {View} view */
function wayIn(view) {
  const { code, club } = view;
  if (!code) return view.codeReplaced && h("p", {}, withoutCode(view));
  const verb = club.closed ? "Members only, at " : "Join the club at ";
  return [
    h("div", {}, h("p", {}, verb, h("strong", {}, siteName())), codeTiles(code), loopbackNote()),
    qrCode(code),
  ];
}

/** @param {Wire.Season} season */
const seasonTable = ({ season, entries }) => [
  h("h2", {}, `Season ${season}`, h("span", {}, "Points")),
  h(
    "ol",
    { class: "sliding", "--rows": Math.min(entries.length, TOP_ROWS) },
    entries
      .slice(0, TOP_ROWS)
      .map(({ rank, player, points: total, wins }, at) =>
        h(
          "li",
          { "--at": at },
          h("b", { class: "medal", "data-rank": total ? rank : null }, rank),
          h("span", "who", nameOf(player)),
          h("span", "gain", wins > 0 && plural(wins, "first")),
          h("b", "total", points(total)),
        ),
      ),
  ),
];

/** @param {Wire.Player[]} winners */
const lastWinners = (winners) => [
  icon("crown"),
  h("span", {}, winners.length > 1 ? "Last winners" : "Last winner"),
  winners.slice(0, MAX_WINNERS).map(nameOf),
  winners.length > MAX_WINNERS && h("span", {}, `and ${winners.length - MAX_WINNERS} more`),
];

/** @type {import("../director.js").MakeScene} */
export function idle() {
  const [next, join] = [h("div", "idle-next"), h("div", "idle-join")];
  const [season, foot] = [h("section"), h("p", "idle-winner")];
  return {
    element: h("div", "idle-scene", h("div", "idle-main", next, join), season),
    foot,
    update(view) {
      redraw(join, [view.code, view.codeReplaced, view.club.closed], () => wayIn(view));
      redraw(season, view.season, () =>
        view.season?.entries.length ? seasonTable(view.season) : null,
      );
      const winners = (view.last?.standings ?? [])
        .filter((each) => each.rank === 1 && each.points > 0)
        .map(({ player }) => player);
      redraw(foot, winners, () => winners.length > 0 && lastWinners(winners));
    },
    tick({ club }) {
      const start = club.tournaments.find((each) => each.starts_at)?.starts_at;
      redraw(next, [start, start && timeLeft(start)], () => coming(start));
    },
  };
}
