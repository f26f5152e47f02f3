// The line above a player's board, for news that changes what they should do.

import { h, redraw } from "../lib/dom.js";
import { roughly } from "../lib/format.js";
import { every, msUntil } from "../lib/time.js";
import { button } from "../ui/controls.js";
import { lastOneLeft, ownSeat, resignsInOrder } from "./fold.js";

const TICK_MS = 1000;
const WARNING_MS = 15 * 60_000;

/** @param {Wire.DailyTimes} day */
function dayAlert({ ends_at: endsAt, counts_until: countsUntil }) {
  if (!countsUntil || msUntil(endsAt) > WARNING_MS) return null;
  const [dayMs, countsMs] = [msUntil(endsAt), msUntil(countsUntil)];
  if (countsMs <= 0) return "This game's day is over. More moves count only in your statistics.";
  if (dayMs <= 0) return `The day has ended. This game counts for ${roughly(countsMs)} more.`;
  const graceMs = Date.parse(countsUntil) - Date.parse(endsAt);
  const then = graceMs
    ? `You then have ${roughly(graceMs)} to finish.`
    : "Later moves don't count for it.";
  return `The day ends in ${roughly(dayMs)}. ${then}`;
}

/** @param {Wire.Match} match */
function alertOf(match) {
  const own = ownSeat(match);
  if (own?.review === "held") return "Your score is held off the leaderboards for review.";
  if (!own || own.finished) return null;
  const unrated =
    match.rating_note === "met_twice" ? "No rating moves: you two have met twice today." : null;
  if (match.status !== "playing") return match.status === "countdown" ? unrated : null;
  if (match.day) return dayAlert(match.day);
  if (!lastOneLeft(match)) return unrated;
  const gone = match.seats.length > 2 ? "Your rivals have resigned." : "Your rival has resigned.";
  if (match.won_by === own.seat) return `You've won! ${gone} Play on, or finish now.`;
  return resignsInOrder(match) ? `${gone} Make a move to win.` : `${gone} Play to the end to win.`;
}

/** @param {import("./screen.js").Scene} scene */
export function alerts({ match, send, signal }) {
  const text = h("p", { role: "status" });
  const finish = button("small", "Finish", () => send({ type: "resign" }));
  const element = h("div", "alerts", text, finish);
  function draw() {
    const alert = alertOf(match);
    redraw(text, alert, () => alert);
  }
  every(TICK_MS, signal, draw);
  return {
    element,
    /** @param {Wire.Match} now @param {Wire.Move[]} pending */
    update(now, pending) {
      match = now;
      const leaving = pending.some((move) => move.type === "resign");
      finish.hidden = leaving || now.won_by !== now.you || !alertOf(now);
      draw();
    },
  };
}
