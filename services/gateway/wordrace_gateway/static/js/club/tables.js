// The tables of a club and of a tournament.

import { queryString } from "../lib/api.js";
import { h, unseen } from "../lib/dom.js";
import { ordinal, points } from "../lib/format.js";
import { reportLink } from "../report/links.js";
import { icon } from "../ui/icons.js";
import { playerName } from "../ui/players.js";

/** @import { Child } from "../lib/dom.js" */

// The viewer finds their own row among this many at a glance.
const FEW_ROWS = 5;

/** @typedef {{rank: number | null, player: Wire.Player, match_id?: string | null, note?: Child, cells: Child[], end?: Child}} Row */

/** @param {Row} row @param {boolean} own @param {boolean} hasEnds */
const tableRow = ({ rank, player, note, cells, end }, own, hasEnds) =>
  h(
    "tr",
    own ? "own" : "",
    h("td", `rank rank-${rank}`, h("span", {}, points(rank))),
    h(
      "th",
      { scope: "row" },
      h(
        "div",
        "who",
        playerName(player),
        own && h("span", "tag", "You"),
        note && h("span", "tag", note),
      ),
    ),
    cells.map((cell) => h("td", "number", cell)),
    hasEnds && h("td", "end", end),
  );

/** @param {string} name @param {string[]} headings one for each of a row's cells @param {Row[]} rows @param {string} [meId] */
export function rankTable(name, headings, rows, meId) {
  const hasEnds = rows.some(({ end }) => end);
  const head = h(
    "tr",
    {},
    ["Rank", "Player"].map((text) => h("th", { scope: "col" }, unseen(text))),
    headings.map((text) => h("th", { scope: "col", class: "number" }, text)),
    hasEnds && h("th", { scope: "col" }, unseen("More")),
  );
  const body = rows.map((row) => tableRow(row, row.player.id === meId, hasEnds));
  const ownRank = rows.length > FEW_ROWS && rows.find((row) => row.player.id === meId)?.rank;
  return h(
    "div",
    {},
    // A row can't be pinned inside a table that scrolls sideways.
    ownRank ? h("p", "own-rank", `You're ${ordinal(ownRank)}`) : null,
    h(
      "div",
      { class: "standings ranks", role: "region", "aria-label": name, tabindex: 0 },
      h("table", {}, h("thead", {}, head), h("tbody", {}, body)),
    ),
    reportLink(rows, meId),
  );
}

/** Another's game is replayed beside the viewer's own. @param {{player: Wire.Player, match_id: string}} game @param {string} [ownId] */
export function replayLink({ player, match_id: id }, ownId) {
  const beside = ownId && ownId !== id;
  const href = beside ? `/m/${ownId}/replay${queryString({ beside: id })}` : `/m/${id}/replay`;
  const text = `Replay ${player.name}'s game${beside ? " beside yours" : ""}`;
  return h("a", { class: "icon-button", href, "aria-label": text, title: text }, icon("play"));
}

/** @param {string} text @param {string} path under /api/v1 */
export const download = (text, path) =>
  h("a", { class: "button small", href: `/api/v1${path}`, download: true }, icon("down"), text);
