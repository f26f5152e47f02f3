// Each player's costliest misses, as buttons that go to the moment before.

import { h } from "../../lib/dom.js";
import { points } from "../../lib/format.js";
import { playerName, silks } from "../../ui/players.js";
import { worstMisses } from "./timeline.js";

const MISSES_SHOWN = 5;

/**
 * @param {Wire.Match} match as it ended @param {Wire.ReplayStep[]} steps @param {Wire.Match[]} states
 * @param {import("../../games/types.js").Game} game @param {(index: number) => void} visit
 */
export function missedMoves(match, steps, states, game, visit) {
  /** @param {ReturnType<typeof worstMisses>[number]} miss @param {number} seat */
  function row(miss, seat) {
    const what = h(
      "span",
      {},
      h("b", { translate: "no" }, miss.words.join(", ")),
      " ",
      h("span", "quiet", game.missText(miss, states[miss.index].seats[seat], match)),
    );
    const cost = h(
      "span",
      "number",
      points(miss.points),
      h("span", "quiet", `, not ${points(miss.got)}`),
    );
    return h(
      "li",
      {},
      h("button", { type: "button", onclick: () => visit(miss.index) }, what, cost),
    );
  }

  return match.seats.map((final) => {
    const { seat, player } = final;
    const rows = worstMisses(steps, seat, MISSES_SHOWN).map((miss) => row(miss, seat));
    const none = game.hasPlayed(final) ? "No better word was missed." : "No play was made.";
    return h(
      "div",
      "missed",
      h("h3", {}, silks(seat), playerName(player)),
      rows.length ? h("ul", {}, rows) : h("p", "quiet", none),
    );
  });
}
