// How each seat of a match was played, beside the house bots on the same letters.

import { h } from "../lib/dom.js";
import { durationText, label, momentText, plural, points } from "../lib/format.js";
import { linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { seatedLink } from "./links.js";

/** @import { Child } from "../lib/dom.js" */

export const evidenceKey = () =>
  h(
    "p",
    "quiet",
    "Gap is the median time between moves. Quick moves came faster than a person thinks. " +
      "Best moves were as good as a search's, of those that were a real choice. " +
      "The last rows are the house bots, given the same letters.",
  );

/** @param {number} part @param {number} whole */
const share = (part, whole) =>
  whole
    ? [
        `${Math.round((100 * part) / whole)}%`,
        h("small", "aside", `${points(part)}/${points(whole)}`),
      ]
    : "–";

/** @param {Child} who @param {Wire.Conduct} conduct @param {boolean} featured */
function row(who, conduct, featured) {
  const { score, moves, taken_ms: takenMs, median_gap_ms: gapMs, quick, best, compared } = conduct;
  const played = `${points(score)} from ${plural(moves, "move")} in ${durationText(takenMs)}`;
  return h(
    "tr",
    featured ? "featured" : "",
    h("th", { scope: "row" }, who, h("small", "aside", played)),
    h("td", "number", gapMs == null ? "–" : durationText(gapMs)),
    h("td", "number", share(quick, moves)),
    h("td", "number", share(best, compared)),
  );
}

/** @param {Wire.Evidence} evidence @param {string} [playerId] whose row stands out */
export function evidenceTable({ seats, house_bots: bots, voided }, playerId) {
  if (!seats.length)
    return h("p", "quiet", voided ? "No moves to show." : "The evidence comes when play is over.");
  const headings = ["Gap", "Quick", "Best"].map((text) =>
    h("th", { scope: "col", class: "number" }, text),
  );
  const seatRows = seats.map(({ player, conduct, review }) =>
    row(
      h("span", "subject", seatedLink(player), review && h("span", "tag", label(review))),
      conduct,
      player.id === playerId,
    ),
  );
  const botRows = bots.map(({ player, conduct }) => row(player.name, conduct, false));
  return h(
    "table",
    { class: "evidence", "aria-label": "Evidence" },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Player"), headings)),
    h("tbody", {}, seatRows, botRows),
  );
}

/** @param {Wire.Evidence} evidence */
export function replayLink({ match_id: id, has_replay: out, replay_at: at }) {
  if (out) return linkButton("small", [icon("play"), "Replay"], `/m/${id}/replay`);
  return h("span", "quiet", at ? `The replay comes out on ${momentText(at)}.` : "No replay yet.");
}
