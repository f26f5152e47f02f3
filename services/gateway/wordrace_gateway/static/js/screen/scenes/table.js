// Between rounds: the round's best scores, the table moving to its new totals, and what comes next.

import { gameTitle } from "../../games/catalog.js";
import { h, redraw, set, unseen } from "../../lib/dom.js";
import { plural, points } from "../../lib/format.js";
import { after, msUntil } from "../../lib/time.js";
import { placesInRound, tableBefore } from "../../tournament/ranks.js";
import { counter } from "../counter.js";
import { nameOf, silksOf, timeLeft } from "../parts.js";
import { movingRows } from "../rows.js";

const TOP_RESULTS = 5;
const TOP_ROWS = 8;
// The old totals stand for this long, or for a third of a short break.
const OLD_MS = 2400;
const RUN_MS = 1200;

/** @typedef {{standing: Wire.Standing, gained: number, climbed: number}} Line */

/** @param {Wire.Tournament} tournament */
function results(tournament) {
  const scored = placesInRound(tournament, tournament.round - 1).filter(({ place }) => place);
  if (!scored.length) return h("p", "show-note", "Nobody has a score in this round.");
  const rows = scored
    .slice(0, TOP_RESULTS)
    .map(({ standing, place, score, points: earned }) =>
      h(
        "li",
        {},
        h("b", { class: "medal", "data-rank": place }, place),
        h("span", "who", nameOf(standing.player), h("small", {}, `scored ${points(score)}`)),
        h("b", "gain", `+${earned}`),
      ),
    );
  return h("ol", "results", rows);
}

/** @param {number} climbed */
function climbMark(climbed) {
  if (!climbed) return null;
  const [arrow, word] = climbed > 0 ? ["up", "Up "] : ["down", "Down "];
  return h("span", arrow, unseen(word), Math.abs(climbed));
}

/** @returns {import("../rows.js").Row<Line>} */
function row() {
  const [place, who, climb, gain] = [
    h("b", "medal"),
    h("span", "who"),
    h("span", "climb"),
    h("span", "gain"),
  ];
  const total = counter("total", RUN_MS);
  return {
    element: h("li", {}, place, who, climb, gain, total.element),
    update({ standing: { entrant, player, rank, points: sum }, gained, climbed }) {
      set(place, { "data-rank": sum ? rank : null });
      redraw(place, sum && rank, () => (sum ? rank : "–"));
      redraw(who, player, () => [silksOf(entrant), nameOf(player)]);
      redraw(climb, climbed, () => climbMark(climbed));
      redraw(gain, gained, () => gained > 0 && `+${gained}`);
      total.show(sum);
    },
  };
}

/** @param {Wire.Tournament} tournament @param {boolean} moved @returns {Line[]} */
function linesOf(tournament, moved) {
  const { standings, round } = tournament;
  const earlier = tableBefore(tournament);
  const ranks = new Map(earlier.map(({ entrant, rank }) => [entrant, rank]));
  const gains = new Map(standings.map((each) => [each.entrant, each.rounds[round - 1]?.points]));
  // Before the first round everyone was level, so there was no order to move from.
  const levelled = standings.map((standing) => ({ ...standing, points: 0 }));
  return (moved ? standings : round > 1 ? earlier : levelled).map((standing) => ({
    standing,
    gained: gains.get(standing.entrant) ?? 0,
    climbed: moved && round > 1 ? (ranks.get(standing.entrant) ?? 0) - standing.rank : 0,
  }));
}

/** @param {Wire.Tournament} tournament */
function nextText({ next_round_at: next }) {
  if (!next) return ["Waiting for the host"];
  return msUntil(next) > 0 ? ["Starts in", timeLeft(next)] : ["Starting…"];
}

/** @type {import("../director.js").MakeScene} */
export function table(_, tournament, signal) {
  const { round, rounds, next_round_at: nextAt } = tournament;
  const best = h("div", "table-results");
  const size = h("span");
  const list = movingRows(
    "sliding",
    "Standings",
    (/** @type {Line} */ line) => line.standing.entrant,
    row,
  );
  const when = h("p", "next-when");
  const coming = rounds[round];
  const name = round + 1 === rounds.length ? "Next, the final round" : `Next, round ${round + 1}`;
  const element = h(
    "div",
    "table-scene",
    h("section", {}, h("h2", {}, `Round ${round}`, h("span", {}, "Top scores")), best),
    h("section", {}, h("h2", {}, "Standings", size), list.element),
  );
  let moved = false;

  function draw() {
    const { standings } = tournament;
    set(element, { "--players": Math.max(1, standings.length) });
    redraw(best, standings, () => results(tournament));
    redraw(size, standings.length, () =>
      standings.length > TOP_ROWS ? `Top ${TOP_ROWS} of ${plural(standings.length, "player")}` : "",
    );
    list.show(linesOf(tournament, moved), TOP_ROWS);
  }

  after(Math.min(OLD_MS, nextAt ? msUntil(nextAt) / 3 : Infinity), signal, () => {
    moved = true;
    draw();
  });

  return {
    element,
    foot:
      coming &&
      h(
        "div",
        `next ${coming.game}`,
        h("p", {}, h("span", {}, name), h("b", {}, gameTitle(coming))),
        when,
      ),
    update(_, now) {
      tournament = now;
      draw();
    },
    tick() {
      const [words, time] = nextText(tournament);
      redraw(when, [words, time], () => [words, time && [" ", h("b", { role: "timer" }, time)]]);
    },
  };
}
