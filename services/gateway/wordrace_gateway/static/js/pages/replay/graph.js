// Each seat's score over time. Lines differ by their dashes as well as their colour.

import { h, set, svg } from "../../lib/dom.js";
import { clockText, points } from "../../lib/format.js";
import { playerName, silks } from "../../ui/players.js";

const DASHES = ["none", "9 4", "2 4", "12 4 2 4", "5 5", "16 4", "2 8", "7 3 7 8"];

/** @param {Wire.Match} end @param {Wire.ReplayStep[]} steps @param {(ms: number) => void} seek */
export function scoreGraph(end, steps, seek) {
  const lengthMs = Math.max(1, steps.at(-1)?.at_ms ?? 0);
  const top = steps.reduce((best, step) => Math.max(best, step.change.score ?? 0), 1);
  const lines = end.seats.map(({ seat }) => {
    const scoring = steps.filter(({ change }) => change.seat === seat && change.score != null);
    const turns = scoring.map(
      ({ at_ms: ms, change }) =>
        `H${(100 * ms) / lengthMs}V${100 - (100 * (change.score ?? 0)) / top}`,
    );
    return svg("path", {
      class: `seat-${seat}`,
      d: `M0 100${turns.join("")}H100`,
      "stroke-dasharray": DASHES[seat],
    });
  });
  const cursor = svg("line", { y1: 0, y2: 100 });
  const summary = end.seats
    .map(({ player, score }) => `${player.name} reached ${points(score)}`)
    .join(", ");
  const plot = svg(
    "svg",
    {
      class: "graph",
      viewBox: "0 0 100 100",
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `Scores over time. ${summary}.`,
    },
    lines,
    cursor,
  );
  plot.addEventListener("click", ({ clientX }) => {
    const box = plot.getBoundingClientRect();
    seek((lengthMs * (clientX - box.left)) / box.width);
  });
  const legend = end.seats.map(({ seat, player }) =>
    h(
      "li",
      `seat-${seat}`,
      silks(seat),
      playerName(player),
      svg(
        "svg",
        { width: 28, height: 4, "aria-hidden": true },
        svg("path", { d: "M0 2H28", "stroke-dasharray": DASHES[seat] }),
      ),
    ),
  );
  return {
    element: h(
      "div",
      {},
      h("p", "quiet", points(top)),
      plot,
      h("p", "axis quiet", h("span", {}, "0:00"), clockText(lengthMs)),
      h("ul", "legend", legend),
    ),
    /** @param {number} ms */
    mark: (ms) => set(cursor, { x1: (100 * ms) / lengthMs, x2: (100 * ms) / lengthMs }),
  };
}
