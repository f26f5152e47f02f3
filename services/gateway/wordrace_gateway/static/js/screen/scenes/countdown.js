// The seconds before a round's letters show.

import { gameTitle } from "../../games/catalog.js";
import { h, redraw } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { sound } from "../../lib/sound.js";
import { msUntil } from "../../lib/time.js";
import { gameOf } from "../games.js";
import { roundName, roundOf } from "../parts.js";

/** @type {import("../director.js").MakeScene} */
export function countdown(_, tournament, signal) {
  const round = roundOf(tournament);
  const last = tournament.round > 1 && tournament.round === tournament.rounds.length;
  const number = h("div", { class: "count", role: "timer" });
  const foot = h("p", "show-note");
  const steps = gameOf(round.game).view?.howToPlay() ?? [];
  const words = h(
    "div",
    "count-words",
    h("p", "kicker", last ? "Final round" : roundName(tournament)),
    h("h2", {}, gameTitle(round)),
    h(
      "ol",
      "steps",
      steps.map((step) => h("li", {}, step)),
    ),
  );
  signal.addEventListener("abort", () => sound("go"));

  return {
    element: h("div", `countdown-scene ${round.game}`, words, number),
    foot,
    update(_, { standings }) {
      const count = standings.filter((each) => each.in_round).length;
      redraw(foot, count, () => `${plural(count, "player")} on the starting line`);
    },
    tick() {
      const seconds = Math.max(1, Math.ceil(msUntil(round.starts_at ?? "") / 1000));
      redraw(number, seconds, () => {
        sound("tick");
        return h("b", {}, seconds);
      });
    },
  };
}
