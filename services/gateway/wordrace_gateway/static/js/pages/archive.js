// Past Dailies, a month at a time.

import { chooseGame } from "../games/catalog.js";
import { loadModule } from "../games/shipped.js";
import { api } from "../lib/api.js";
import { onNewDay } from "../lib/day.js";
import { h, set, unseen } from "../lib/dom.js";
import { dayText, points } from "../lib/format.js";
import { go, showAgain } from "../lib/router.js";
import { levelOf, loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { startMatch } from "../match/start.js";
import { archiveAddress, archivedGames, dailyTabs } from "../match/tabs.js";
import { button, tabs } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { pageHead, panel } from "../ui/layout.js";
import { homeLink, notice } from "../ui/notices.js";
import { recordFigures, recordOf } from "../ui/statistics.js";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** @param {string} month such as 2026-12 @param {number} months @param {number} day */
function dayIn(month, months, day) {
  const [year, number] = month.split("-").map(Number);
  return new Date(Date.UTC(year, number - 1 + months, day)).toISOString().slice(0, 10);
}

/** @param {string} game @param {string} date @param {Wire.Today} today @param {Wire.PlayedDay | undefined} played @param {boolean} shielded */
function dayCell(game, date, today, played, shielded) {
  const number = Number(date.slice(8));
  if (date > today.date || date < today.archive_start) return h("span", "day", number);
  const open = () =>
    date === today.date ? go(`/daily/${game}`) : startMatch({ game, mode: "daily", date });
  const scored = played && (played.finished || played.score != null);
  const marks = [
    scored && [unseen(", scored "), points(played.score)],
    scored && played.on_day && [icon("flame"), unseen(", played on its day")],
    shielded && [icon("shield"), unseen(", shielded")],
  ];
  const name = h("span", {}, unseen(`${dayText(date, { month: "short" })} `), number);
  const cell = button(
    `day ${scored ? "played" : ""} ${date === today.date ? "today" : ""}`,
    [name, h("small", {}, marks)],
    open,
  );
  set(cell, { "aria-current": date === today.date ? "date" : null, "data-date": date });
  return cell;
}

/** @type {import("../lib/router.js").Page} */
export default async function archivePage({ query, signal }) {
  const [today, me] = await Promise.all([api.today(), whoAmI(), loadRules()]);
  onNewDay(today, signal, showAgain);
  const games = archivedGames();
  const listing = chooseGame(games, query.get("game"));
  if (!listing)
    return notice("NONE", "No Archive", "No game here keeps its past Dailies open.", homeLink());
  const game = listing.id;
  const showcase = await loadModule(game, "showcase");
  const [earliest, latest] = [today.archive_start.slice(0, 7), today.date.slice(0, 7)];
  const wanted = query.get("month") ?? "";
  const month =
    /^\d{4}-(0[1-9]|1[0-2])$/.test(wanted) && wanted >= earliest && wanted <= latest
      ? wanted
      : latest;
  const kind = { game, mode: "daily", level: levelOf(game, null).id };
  const [calendar, profile] = me
    ? await Promise.all([api.calendar(game, kind.level, `${month}-01`), api.profile(me.id)])
    : [null, null];
  const shielded = recordOf(profile, kind).streak?.shielded_days ?? [];

  const dates = Array.from({ length: Number(dayIn(month, 1, 0).slice(8)) }, (_, index) =>
    dayIn(month, 0, index + 1),
  );
  const cells = dates.map((date) =>
    dayCell(
      game,
      date,
      today,
      calendar?.days.find((day) => day.date === date),
      shielded.includes(date),
    ),
  );
  cells[0].classList.add("first");
  set(cells[0], { "--weekday": new Date(dates[0]).getUTCDay() || 7 });

  /** @param {number} months @param {"back" | "next"} name @param {string} text */
  function turn(months, name, text) {
    const to = dayIn(month, months, 1).slice(0, 7);
    if (to < earliest || to > latest) return h("span");
    return h(
      "a",
      {
        class: "icon-button",
        id: `month-${name}`,
        href: archiveAddress(game, to),
        "aria-label": text,
      },
      icon(name),
    );
  }

  return h(
    "div",
    "stack",
    pageHead(`${listing.title} Archive`, dailyTabs(game, false)),
    games.length > 1 &&
      tabs(
        "Game",
        games.map(({ id, title }) => [archiveAddress(id), title, id === game]),
      ),
    h(
      "div",
      "columns-2",
      h(
        "section",
        "panel",
        h(
          "div",
          "month",
          turn(-1, "back", "Earlier month"),
          h("h2", {}, dayText(dates[0], { month: "long", year: "numeric" })),
          turn(1, "next", "Later month"),
        ),
        h(
          "div",
          "calendar",
          WEEKDAYS.map((name) => h("span", "weekday", name)),
          cells,
        ),
      ),
      panel(
        "Your record",
        recordFigures(profile, kind),
        h(
          "p",
          "quiet",
          `A past ${showcase?.dailyNoun ?? "Daily"} counts in your statistics, but not in your streak or on a leaderboard.`,
        ),
      ),
    ),
  );
}
