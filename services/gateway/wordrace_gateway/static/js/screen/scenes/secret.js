// A round whose scores are secret until it ends: what lies on the table, and who has played.

import { h, redraw, unseen } from "../../lib/dom.js";
import { icon } from "../../ui/icons.js";
import { crowd } from "../crowd.js";
import { gameOf } from "../games.js";
import { roundOf } from "../parts.js";

// With more players than this, the table gives up some of its room.
const PACKED = 60;
const STATES = /** @type {const} */ ({
  thinking: ["thinking", "bulb"],
  played: ["played, not locked", "play"],
  locked: ["locked in", "check"],
});

/** @typedef {keyof typeof STATES} State */

/** @param {Wire.Standing} standing @returns {State} */
const stateOf = ({ played, finished }) => (finished ? "locked" : played ? "played" : "thinking");

/** @type {import("../director.js").MakeScene} */
export function secret(_, tournament, signal) {
  const { game } = roundOf(tournament);
  const shared = h("div", "secret-table");
  const legend = h("ul", "secret-legend");
  const names = crowd(signal, (standing) => {
    const state = stateOf(standing);
    const [words, picture] = STATES[state];
    return [state, h("span", "mark", icon(picture), unseen(`${words}: `))];
  });
  const element = h("div", `secret-scene ${game}`, shared, names.element);

  return {
    element,
    foot: h(
      "div",
      "secret-foot",
      legend,
      h("p", "show-note", "Scores stay secret until the round ends."),
    ),
    update(_, { stage, standings }) {
      const table = /** @type {Wire.Match} */ (stage?.table ?? {});
      redraw(shared, table, () => gameOf(game).view?.shared(table));
      const players = standings.filter((each) => each.in_round);
      element.toggleAttribute("data-packed", players.length > PACKED);
      names.show(players);
      const states = players.map(stateOf);
      redraw(legend, states, () =>
        Object.entries(STATES).map(([state, [words, picture]]) => {
          const count = states.filter((each) => each === state).length;
          return h("li", { "data-state": state }, icon(picture), h("b", {}, count), ` ${words}`);
        }),
      );
    },
  };
}
