// The race track. The leaders have a lane each, and the rest run as a pack.
//
// A runner's distance is their share of the leader's score. The leader's own distance follows the
// letters that the field has used, so everyone moves towards the flag as the round goes on.

import { fill, h, redraw, set, unseen } from "../lib/dom.js";
import { points } from "../lib/format.js";
import { counter } from "./counter.js";
import { colourOf, nameOf, silksOf } from "./parts.js";
import { movingRows } from "./rows.js";

/** @typedef {Pick<Wire.Standing, "entrant" | "player" | "played" | "finished" | "letters_used" | "letters_left">} Entry */
/** @typedef {{standing: Entry, rank: number, score: number | null}} Runnable */
/** @typedef {Runnable & {distance: number}} Runner */

const LANES = 8;
const RUN_MS = 450;
// How far the leader is from the start, with the first word of the round.
const HEAD_START = 0.35;

/** @param {Entry} standing */
function progressOf({ finished, letters_used: used = 0, letters_left: left = 0 }) {
  return finished ? 1 : used / (used + left || 1);
}

/** @param {Runnable[]} racers @returns {Runner[]} */
function runnersOf(racers) {
  const moving = racers.map(({ standing }) => standing).filter(({ played }) => played);
  const progress = moving.reduce((sum, each) => sum + progressOf(each), 0) / (moving.length || 1);
  const perPoint = (HEAD_START + (1 - HEAD_START) * progress) / (racers[0]?.score || 1);
  return racers.map((racer) => ({ ...racer, distance: (racer.score ?? 0) * perPoint }));
}

/** @param {Entry} standing */
function stateText({ played, finished, letters_left: left }) {
  if (finished) return played ? "finished" : "sat out";
  return left === undefined ? "" : `${left} left`;
}

/** @param {Runner} first @returns {import("./rows.js").Row<Runner>} */
function lane({ standing: { entrant }, score: before }) {
  const [place, who, burst, state] = [
    h("b", "medal"),
    h("span", "who"),
    h("span", "burst"),
    h("small"),
  ];
  const total = counter("total", RUN_MS);
  const runner = h("div", "runner", who, silksOf(entrant), burst);
  burst.ariaHidden = "true";
  const element = h(
    "li",
    colourOf(entrant),
    place,
    h("div", "road", runner),
    h("div", "tally", total.element, state),
  );
  return {
    element,
    update({ standing, rank, score, distance }) {
      set(runner, { "--distance": distance.toFixed(3) });
      set(place, { "data-rank": score ? rank : null });
      redraw(place, score && rank, () => (score ? rank : "–"));
      redraw(who, standing.player, () => nameOf(standing.player));
      redraw(state, stateText(standing), () => stateText(standing));
      total.show(score ?? 0);
      const gain = (score ?? 0) - (before ?? 0);
      if (gain > 0) fill(burst, h("b", {}, `+${points(gain)}`));
      before = score;
    },
  };
}

function pack() {
  const [label, field] = [h("p"), h("div", { class: "pack-field", "aria-hidden": true })];
  const element = h("div", "pack", h("div", "road", label, field));
  /** @type {Map<number, HTMLElement>} */
  let dots = new Map();

  /** Each keeps one height in the lane, spread by the golden ratio. @param {number} entrant */
  const dot = (entrant) =>
    field.appendChild(h("i", { class: colourOf(entrant), "--y": (entrant * 0.618) % 1 }));

  /** @param {Runner[]} runners */
  function show(runners) {
    element.hidden = !runners.length;
    set(element, { "--count": runners.length });
    redraw(label, runners.length, () => [
      "The pack",
      unseen(":"),
      " ",
      h("b", {}, `${runners.length} more`),
    ]);
    const before = dots;
    dots = new Map();
    for (const { standing, distance } of runners) {
      const drawn = before.get(standing.entrant) ?? dot(standing.entrant);
      set(drawn, { "--distance": distance.toFixed(2) });
      dots.set(standing.entrant, drawn);
      before.delete(standing.entrant);
    }
    for (const gone of before.values()) gone.remove();
  }

  return { element, show };
}

export function raceTrack() {
  const lanes = movingRows(
    "lanes",
    "Live scores",
    (/** @type {Runner} */ runner) => runner.standing.entrant,
    lane,
  );
  const rest = pack();
  const element = h("div", "course", lanes.element, rest.element);
  return {
    element,
    /** @param {Runnable[]} racers */
    show(racers) {
      const runners = runnersOf(racers);
      // A pack of one would take as much room as their own lane.
      const count = runners.length > LANES + 1 ? LANES : runners.length;
      set(element, { "--lanes": Math.min(runners.length, LANES + 1) });
      lanes.show(runners, count);
      rest.show(runners.slice(count));
    },
  };
}
