// The end of a tournament. The steps are revealed from the lowest to the winner's.

import { h, redraw, set } from "../../lib/dom.js";
import { plural, points } from "../../lib/format.js";
import { sound } from "../../lib/sound.js";
import { after } from "../../lib/time.js";
import { icon } from "../../ui/icons.js";
import { nameOf, silksOf, timeLeft } from "../parts.js";

const STEP_MS = 1700;
const MAX_ON_A_STEP = 4;
const RUNNERS_UP = 7;
const CONFETTI = 60;

/** Those who share a rank share its step, and the next step may then be missing. @param {Wire.Standing[]} standings */
const stepsOf = (standings) =>
  [1, 2, 3]
    .map((rank) => standings.filter((each) => each.rank === rank && each.points > 0))
    .filter((step) => step.length);

/** @param {Wire.Standing[]} sharers @param {number} turn when it is revealed, from 0 @param {boolean} byWins */
function step(sharers, turn, byWins) {
  const [{ rank, points: total, rounds_won: won }] = sharers;
  const named = sharers.length > MAX_ON_A_STEP ? sharers.slice(0, MAX_ON_A_STEP - 1) : sharers;
  return h(
    "li",
    {
      class: "step",
      "data-rank": rank,
      "--turn": turn,
      "--sharers": Math.min(sharers.length, MAX_ON_A_STEP),
    },
    h(
      "div",
      "step-names",
      rank === 1 && icon("crown"),
      named.map(({ entrant, player }) => h("p", {}, silksOf(entrant), nameOf(player))),
      named.length < sharers.length && h("p", "more", `and ${sharers.length - named.length} more`),
    ),
    h(
      "div",
      "step-block",
      h("b", {}, rank),
      h("p", {}, plural(total, "point"), sharers.length > 1 && " each"),
      (byWins || won > 0) && h("small", {}, plural(won, "first place")),
    ),
  );
}

/** @param {Wire.Standing[][]} steps */
function podiumOf(steps) {
  // First places are shown even at none, where they are what parts two equal totals.
  const byWins = new Set(steps.map(([first]) => first.points)).size < steps.length;
  return h(
    "ol",
    "podium",
    steps.map((sharers, index) => step(sharers, steps.length - 1 - index, byWins)),
  );
}

/** @param {Wire.Standing[]} standings */
const runnersUp = (standings) =>
  standings
    .filter((each) => each.rank > 3 && each.points > 0)
    .slice(0, RUNNERS_UP)
    .map(({ rank, player, points: total }) =>
      h("li", {}, h("b", "medal", rank), nameOf(player), h("b", {}, points(total))),
    );

/** @param {Wire.Tournament} tournament */
function summary({ round, rounds, standings, end_reason: reason }) {
  const players = plural(standings.length, "player");
  if (round === rounds.length) return `${plural(round, "round")}, ${players}`;
  const played = `after round ${round} of ${rounds.length}`;
  if (reason === "host") return `Ended by the host ${played}`;
  if (reason === "too_few_players") return `Ended ${played}, with too few players for the next`;
  return `Ended ${played}`;
}

const confetti = () =>
  h(
    "div",
    { class: "confetti", "aria-hidden": true },
    Array.from({ length: CONFETTI }, (_, index) =>
      h("i", { class: `seat-${index % 7}`, "--x": Math.random(), "--y": Math.random() }),
    ),
  );

/** @type {import("../director.js").MakeScene} */
export function podium(_, tournament, signal) {
  const stand = h("div", "podium-stand");
  const rest = h("ol", { class: "runners-up", "aria-label": "Runners-up" });
  const [note, next] = [h("p", "show-note"), h("p", "next-when")];
  const turns = stepsOf(tournament.standings).length;
  const timing = { class: "podium-scene", "--step": `${STEP_MS}ms`, "--turns": turns };
  const element = h("div", timing, turns > 0 && confetti(), stand, rest);
  const startMs = performance.now();
  if (turns) after((turns - 0.5) * STEP_MS, signal, () => sound("win"));

  return {
    element,
    foot: h("div", "podium-foot", note, next),
    update(_, now) {
      const steps = stepsOf(now.standings);
      redraw(stand, steps, () => {
        // A podium that is drawn again takes up its reveal where it had got to.
        set(stand, { "--since": `${performance.now() - startMs}ms` });
        if (!steps.length)
          return h(
            "div",
            "show-message",
            h("h2", {}, "No winner this time"),
            h("p", {}, "Nobody has any points."),
          );

        return [h("h2", "kicker", "Final standings"), podiumOf(steps)];
      });
      redraw(rest, now.standings, () => runnersUp(now.standings));
      redraw(note, summary(now), () => summary(now));
    },
    tick({ club }) {
      const start = club.tournaments.find(
        (each) => each.status === "waiting" && each.starts_at,
      )?.starts_at;
      const time = start && timeLeft(start);
      redraw(next, time, () => time && ["Next tournament in ", h("b", { role: "timer" }, time)]);
    },
  };
}
