// A leaderboard that keeps itself up to date.

import { Problem, api, queryString } from "../lib/api.js";
import { h, redraw, unseen } from "../lib/dom.js";
import { plural, points, ratingText } from "../lib/format.js";
import { keepSocket } from "../lib/socket.js";
import { sleep } from "../lib/time.js";
import { icon } from "./icons.js";
import { empty, explain } from "./notices.js";
import { playerLink } from "./players.js";

/** @typedef {{game: string, mode: string, level: string, window?: string, date?: string | null}} Board `mode` may be "ratings" */
/** @typedef {Wire.LeaderboardEntry | Wire.RatingEntry} Entry */

// A busy board changes many times a second.
const REFRESH_GAP_MS = 500;
const RETRY_MS = 3000;

/** @param {Board} board @param {import("../lib/api.js").Query} [paging] */
export const boardAddress = (board, paging) =>
  `/leaderboards${queryString({ ...board, ...paging })}`;

/** @param {Entry} entry @param {boolean} own */
function row(entry, own) {
  const cells =
    "rating" in entry
      ? [
          h("td", "number", ratingText(entry.rating)),
          h("td", "quiet end", plural(entry.games, "race")),
        ]
      : [
          h("td", "number", points(entry.score)),
          h(
            "td",
            "end",
            h(
              "a",
              {
                class: "icon-button",
                href: `/m/${entry.match_id}/replay`,
                "aria-label": `Replay ${entry.player.name}'s game`,
              },
              icon("play"),
            ),
          ),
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
  );
}

/**
 * @param {Board} board
 * @param {{limit: number, cursor?: string | null, around?: string, meId?: string, onPage?: (next: string | null, entries: Entry[]) => void}} options
 * @param {AbortSignal} signal
 */
export function liveStandings(
  { game, mode, level, window, date },
  { limit, cursor, around, meId, onPage },
  signal,
) {
  const element = h("div", "standings", h("p", "quiet", "Loading…"));
  const rated = mode === "ratings";
  const path = rated ? `${game}/${level}` : `${game}/${mode}/${level}`;
  const paging = { limit, cursor, around };
  let stale = false;
  let fetching = false;

  async function draw() {
    const page = await (rated
      ? api.ratings(path, paging)
      : api.leaderboard(path, { ...paging, window, date }));
    const headings = ["Rank", "Player", rated ? "Rating" : "Score", rated ? "Races" : "Replay"];
    onPage?.(page.next_cursor, page.entries);
    redraw(element, page.entries, () =>
      page.entries.length
        ? h(
            "table",
            {},
            h(
              "thead",
              {},
              h(
                "tr",
                {},
                headings.map((text) => h("th", { scope: "col" }, unseen(text))),
              ),
            ),
            h(
              "tbody",
              {},
              page.entries.map((entry) => row(entry, entry.player.id === meId)),
            ),
          )
        : empty(
            "Nobody here yet",
            rated ? "Play a quick match to get a rating." : "The first score takes first place.",
          ),
    );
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

  keepSocket(`/${rated ? "ratings" : "leaderboards"}/${path}/ws`, signal, {
    up: refresh,
    frame: refresh,
  });
  refresh();
  return element;
}
