// A leaderboard that keeps itself up to date.

import { Problem, api, queryString } from "../lib/api.js";
import { h, redraw, unseen } from "../lib/dom.js";
import { durationText, momentText, plural, points, ratingText } from "../lib/format.js";
import { keepSocket } from "../lib/socket.js";
import { every, msUntil, sleep } from "../lib/time.js";
import { reportFlag } from "../report/links.js";
import { icon } from "./icons.js";
import { empty, explain } from "./notices.js";
import { playerLink } from "./players.js";

/** @typedef {{game: string, mode: string, level: string, window?: string, date?: string | null, pool?: string | null}} Board `mode` may be "ratings" */
/** @typedef {Wire.LeaderboardEntry | Wire.RatingEntry} Entry */

// A busy board changes many times a second.
const REFRESH_GAP_MS = 500;
const RETRY_MS = 3000;
const LOOK_MS = 5000;

/** @param {Board} board @param {import("../lib/api.js").Query} [paging] */
export const boardAddress = (board, paging) =>
  `/leaderboards${queryString({ ...board, ...paging })}`;

/** @param {Wire.LeaderboardEntry} entry */
function replayCell({ player, match_id: id, replay_at: replayAt }) {
  if (replayAt) return unseen("Not out yet");
  const text = `Replay ${player.name}'s game`;
  return h(
    "a",
    { class: "icon-button", href: `/m/${id}/replay`, "aria-label": text },
    icon("play"),
  );
}

/** When the first of the replays that are still secret comes out. @param {Entry[]} entries */
const nextReplayAt = (entries) =>
  entries.flatMap((entry) => ("replay_at" in entry && entry.replay_at) || []).sort()[0];

/** @param {Wire.LeaderboardEntry} entry */
const timeTaken = ({ taken_ms: ms }) =>
  ms != null && h("small", "aside taken", unseen(" in "), durationText(ms));

/** @param {Entry} entry @param {string | undefined} meId */
function row(entry, meId) {
  const own = entry.player.id === meId;
  const cells =
    "rating" in entry
      ? [
          h("td", "number", ratingText(entry.rating)),
          h("td", "quiet end", plural(entry.games, "race")),
        ]
      : [
          h("td", "number", h("span", "points", points(entry.score)), timeTaken(entry)),
          h("td", "end", replayCell(entry)),
        ];
  return h(
    "tr",
    own ? "own" : "",
    h("td", `rank rank-${entry.rank}`, h("span", {}, points(entry.rank))),
    h(
      "th",
      { scope: "row" },
      h("div", "who", playerLink(entry.player), own && h("span", "tag", "You")),
    ),
    cells,
    h("td", "end", reportFlag(entry, meId)),
  );
}

/**
 * @param {Board} board
 * @param {{limit: number, cursor?: string | null, around?: string, meId?: string, onPage?: (next: string | null, entries: Entry[]) => void}} options
 * @param {AbortSignal} signal
 */
export function liveStandings(
  { game, mode, level, window, date, pool },
  { limit, cursor, around, meId, onPage },
  signal,
) {
  const element = h("div", "standings", h("p", "quiet", "Loading…"));
  const rated = mode === "ratings";
  const path = rated ? `${game}/${level}` : `${game}/${mode}/${level}`;
  /** @type {string | undefined} */
  let replayAt;
  let stale = false;
  let fetching = false;

  /** @param {import("../lib/api.js").Query} paging @returns {Promise<{entries: Entry[], next_cursor: string | null}>} */
  const read = (paging) =>
    rated
      ? api.ratings(path, { ...paging, pool })
      : api.leaderboard(path, { ...paging, window, date });
  /** @param {Entry} entry */
  const isOwn = (entry) => entry.player.id === meId;

  /** The page's entries, and the viewer's own wherever it ranks. @param {Entry[]} entries */
  async function withOwn(entries) {
    const whole = !cursor && entries.length < limit;
    if (!meId || around || whole || !entries.length || entries.some(isOwn)) return entries;
    const own = (await read({ limit: 1, around: meId })).entries.filter(isOwn);
    return own[0]?.rank < entries[0].rank ? [...own, ...entries] : [...entries, ...own];
  }

  /** @param {Entry[]} entries */
  function table(entries) {
    const headings = [
      "Rank",
      "Player",
      rated ? "Rating" : "Score",
      rated ? "Races" : "Replay",
      "Report",
    ];
    const head = headings.map((text) => h("th", { scope: "col" }, unseen(text)));
    const rows = entries.map((entry) => row(entry, meId));
    return h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows));
  }

  async function draw() {
    const page = await read({ limit, cursor, around });
    const entries = await withOwn(page.entries);
    const first = rated
      ? `${pool ? "A bot plays" : "Play"} a quick match to get a rating.`
      : "The first score takes first place.";
    replayAt = nextReplayAt(entries);
    onPage?.(page.next_cursor, entries);
    redraw(element, entries, () => [
      entries.length ? table(entries) : empty("Nobody here yet", first),
      replayAt && h("p", "quiet", `The day's replays come out on ${momentText(replayAt)}.`),
    ]);
  }

  async function refresh() {
    stale = true;
    if (fetching) return;
    fetching = true;
    while (stale && !signal.aborted) {
      stale = false;
      try {
        await draw();
      } catch (problem) {
        const text = explain(problem);
        if (!element.querySelector("table"))
          redraw(element, text, () => empty("The board can't be shown", text));
        stale = problem instanceof Problem && problem.passing;
        await sleep(RETRY_MS);
      }
      await sleep(REFRESH_GAP_MS);
    }
    fetching = false;
  }

  keepSocket(`/${rated ? "ratings" : "leaderboards"}/${path}/ws${queryString({ pool })}`, signal, {
    up: refresh,
    frame: refresh,
  });
  every(LOOK_MS, signal, () => replayAt && msUntil(replayAt) <= 0 && refresh());
  refresh();
  return element;
}
