// The leaderboard beside a result, and why the result may not be on it.

import { h, redraw } from "../lib/dom.js";
import { dayText, points } from "../lib/format.js";
import { panel } from "../ui/layout.js";
import { boardAddress, liveStandings } from "../ui/standings.js";
import { ownSeat } from "./fold.js";
import { STANDARD_CLOCK_S } from "./start.js";

const BOARD_ROWS = 5;
/** @type {Record<string, string>} */
const UNDER_REVIEW = {
  checking: "This score is being checked, which takes a moment.",
  held: "This game isn't on the board while it is held.",
  unranked: "This game isn't on the board, by a moderator's decision.",
};

/** @param {Wire.Match} match */
function whyNotRanked(match) {
  const { mode, pace, clock_s: clockS, day } = match;
  const own = ownSeat(match);
  if (day && !day.counts_until)
    return "This board is for those who played on the day. An Archive game isn't on it, and counts only in statistics.";
  if (mode === "challenge" && (pace !== "live" || clockS !== STANDARD_CLOCK_S))
    return "Only live races on the standard clock count here, so this one isn't on the board.";
  if (own?.review && UNDER_REVIEW[own.review]) return UNDER_REVIEW[own.review];
  if (!own || own.ranked_score === undefined) return null;
  if (own.ranked_score === null)
    return own.score
      ? "You scored after the day had closed, so this game isn't on the board."
      : "You made no real move, so this game isn't on the board.";
  if (own.ranked_score === own.score) return null;
  return `The board has the ${points(own.ranked_score)} that you had when the day closed.`;
}

/** @param {Wire.Match} match @param {AbortSignal} signal */
export function resultBoard(match, signal) {
  const { game, mode, level } = match;
  const date = mode === "daily" ? match.date : null;
  const board = { game, mode, level, window: date ? "day" : "all", date };
  const meId = ownSeat(match)?.player.id;
  const note = h("div", "optional");
  const element = panel(
    date ? `Leaderboard for ${dayText(date)}` : "Leaderboard",
    note,
    liveStandings(board, { limit: BOARD_ROWS, meId, around: meId }, signal),
    h("a", { href: boardAddress(board) }, "Full leaderboard"),
  );
  return {
    element,
    /** A review can change it long after the end. @param {Wire.Match} now */
    update(now) {
      const why = whyNotRanked(now);
      redraw(note, why, () => why && h("p", "quiet not-ranked", why));
    },
  };
}
