// A player's streak and statistics for one game, mode and level.

import { api } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { plural, points } from "../lib/format.js";
import { tagName } from "../lib/rules.js";
import { after } from "../lib/time.js";
import { icon } from "./icons.js";
import { explain } from "./notices.js";
import { figure } from "./players.js";

/** @typedef {{game: string, mode: string, level: string}} Kind */

// Statistics are projected from the log, so a game that just ended takes a moment to count.
const REFRESH_MS = [0, 700, 2000, 6000];

/** @param {Wire.Profile | null} profile @param {Kind} kind */
export function recordOf(profile, { game, mode, level }) {
  /** @param {{game: string, level: string}} each */
  const here = (each) => each.game === game && each.level === level;
  return {
    statistics: profile?.statistics.find((each) => here(each) && each.mode === mode),
    streak: mode === "daily" ? profile?.streaks.find(here) : undefined,
  };
}

/** Of every game played, whether or not it is on a leaderboard. @param {Wire.Statistics} [statistics] */
export const bestOf = (statistics) => statistics?.top_score ?? statistics?.best;

/** @param {Wire.Profile | null} profile @param {Kind} kind */
export function recordFigures(profile, kind) {
  const { statistics, streak } = recordOf(profile, kind);
  const played = statistics?.played ?? 0;
  const feats = Object.entries(statistics?.tags ?? {}).sort((a, b) => b[1] - a[1]);
  const shielded = streak?.shielded_days.length;
  return h(
    "div",
    "stack",
    h(
      "dl",
      "figures",
      kind.mode === "daily" && [
        figure("Streak", [icon("flame"), streak?.current ?? 0]),
        figure("Longest", streak?.longest ?? 0),
      ],
      figure("Played", points(played)),
      kind.mode === "challenge" && figure("Won", points(statistics?.wins ?? 0)),
      Boolean(statistics?.draws) && figure("Tied", points(statistics?.draws)),
      figure("Best", points(bestOf(statistics))),
      figure(
        "Average",
        points(statistics && played ? Math.round(statistics.total_score / played) : null),
      ),
    ),
    Boolean(streak?.shield_ready || shielded) &&
      h(
        "p",
        "quiet",
        icon("shield"),
        streak?.shield_ready
          ? " Your Streak Shield is ready."
          : " This month's Streak Shield is spent.",
        shielded ? ` It has saved ${plural(shielded, "day")}.` : "",
      ),
    feats.length > 0 &&
      h(
        "ul",
        "chips",
        feats.map(([id, count]) =>
          h("li", {}, tagName(kind.game, id), " ", h("b", {}, points(count))),
        ),
      ),
  );
}

/** @param {string} playerId @param {Kind} kind @param {AbortSignal} signal */
export function liveRecord(playerId, kind, signal) {
  const element = h("div", "record", h("p", "quiet", "Loading…"));
  const refresh = () =>
    api.profile(playerId).then(
      (profile) => redraw(element, profile, () => recordFigures(profile, kind)),
      (problem) => redraw(element, "failed", () => h("p", "quiet", explain(problem))),
    );
  for (const ms of REFRESH_MS) after(ms, signal, refresh);
  return element;
}
