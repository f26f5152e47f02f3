// Seats side by side, each with its player, its score and the game's own view of it.

import { h, redraw, set, unseen } from "../lib/dom.js";
import { points, ratingText } from "../lib/format.js";
import { icon } from "../ui/icons.js";
import { playerName, silks } from "../ui/players.js";
import { leaders } from "./fold.js";

/** @import { Game, SeatView } from "../games/types.js" */

/** @param {Wire.Match} match @param {Wire.Seat} seat */
function state(match, seat) {
  if (seat.resigned && match.mode === "challenge") return "Resigned";
  if (seat.seat === match.won_by) return "Winner";
  if (seat.finished) return "Finished";
  return match.you != null && match.pace === "anytime" && seat.seat !== match.you ? "Ghost" : "";
}

/** @param {Game} game @param {AbortSignal} signal @param {string} name */
export function seatPanels(game, signal, name) {
  const element = h("ul", { class: "seats", "aria-label": name });
  /** @type {Map<number, {head: HTMLElement, view: SeatView}>} */
  const panels = new Map();

  /** @param {number} number */
  function add(number) {
    const panel = { head: h("div", "seat-head"), view: game.seatView(signal) };
    panels.set(number, panel);
    element.append(
      h(
        "li",
        { class: "seat", "data-seat": number },
        h("div", "seat-body", panel.head, panel.view.element),
      ),
    );
    return panel;
  }

  return {
    element,
    /**
     * @param {Wire.Match} match @param {Wire.Seat[]} seats
     * @param {Wire.ReplayStep} [step] in a replay, a step whose missed move is to be shown
     */
    update(match, seats, step) {
      set(element, { "data-count": seats.length, hidden: !seats.length });
      const leading = match.mode === "challenge" ? leaders(match) : [];
      for (const seat of seats) {
        const { head, view } = panels.get(seat.seat) ?? add(seat.seat);
        const leads = leading.includes(seat);
        const note = [seat.rating && ratingText(seat.rating), state(match, seat)]
          .filter(Boolean)
          .join(" · ");
        redraw(head, [seat.player, seat.score, leads, note], () => [
          silks(seat.seat),
          playerName(seat.player),
          note && h("small", {}, note),
          h(
            "b",
            "seat-score",
            leads && [icon("crown"), unseen("Leading with ")],
            points(seat.score),
          ),
        ]);
        view.update(match, seat, step?.change.seat === seat.seat ? step.missed?.move : undefined);
      }
    },
  };
}
