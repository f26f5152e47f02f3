// What a player is told when their score is under review, or a rated race moves no rating.
// Everything here is pure.

import { ownSeat } from "./fold.js";

/** @type {Record<string, [title: string, text: string]>} */
const REVIEWS = {
  held: [
    "Your score is held for review",
    "Its moves were both quicker and better than people usually manage, so it stays off the leaderboards unless a moderator releases it. That check is automatic, and can be wrong. You needn't do anything.",
  ],
  unranked: [
    "Your score is off the leaderboards",
    "A moderator has looked at this game, and decided that it doesn't count.",
  ],
  released: ["Your score counts", "A moderator has looked at this game, and let it stand."],
};

/** A check takes only a moment, and is no news. @param {Wire.Match} match @returns {string[] | undefined} */
export const reviewWords = (match) => REVIEWS[ownSeat(match)?.review ?? ""];

/** @param {Wire.Match} match @returns {string | undefined} */
export function ratingNote({ rating_note: note, you }) {
  const pair = you == null ? "These two" : "You two";
  return {
    met_twice: `${pair} have had two rated races today on this game and level, so this one moves no rating.`,
    forfeit:
      "A provisional player forfeited, or played nothing. So nobody gains points, and it counts as a rated race for neither.",
    review: "No rating moves while a score in this race is held for review or unranked.",
  }[note ?? ""];
}
