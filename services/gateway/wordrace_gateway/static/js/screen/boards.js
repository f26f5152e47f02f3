// The leaders' boards, as they stood at the slowest player who is still playing.

import { h, redraw } from "../lib/dom.js";
import { eitherSignal } from "../lib/signals.js";
import { gameOf } from "./games.js";
import { nameOf, silksOf } from "./parts.js";
import { movingRows } from "./rows.js";

const MAX_BOARDS = 3;

/** @typedef {{standing: Wire.Standing, match: Wire.Match, seat: Wire.Seat}} Shown */

/** @param {number} step */
const noteOf = (step) => [
  h("b", {}, step ? `At letter ${step}` : "At the start"),
  h("span", {}, "The boards keep pace with the slowest player, so nobody can copy them."),
];

/** @param {string} game @param {AbortSignal} signal */
export function leadersBoards(game, signal) {
  const { view } = gameOf(game);

  /** @returns {import("./rows.js").Row<Shown>} */
  function board() {
    const leaving = new AbortController();
    const seatView = view?.seatView(eitherSignal(signal, leaving.signal));
    const who = h("p", "who");
    return {
      element: h("li", {}, who, seatView?.element),
      update({ standing: { entrant, player }, match, seat }) {
        redraw(who, player, () => [silksOf(entrant), nameOf(player)]);
        seatView?.update(match, seat);
      },
      remove: () => leaving.abort(),
    };
  }

  const list = movingRows(
    "leaders",
    "The leaders' boards",
    (/** @type {Shown} */ each) => each.standing.entrant,
    board,
  );
  const note = h("p", "leaders-note");
  const element = h("div", "leaders-side", list.element, note);

  return {
    element,
    /** @param {Wire.Tournament} tournament */
    show({ stage, standings }) {
      const shown = (view && stage ? stage.boards : []).flatMap(({ entrant, seat: fields }) => {
        const standing = standings.find((each) => each.entrant === entrant);
        if (!standing) return [];
        // The stage has only the game's own fields of a match and a seat, which are all that it draws.
        const seat = /** @type {Wire.Seat} */ ({ ...fields, player: standing.player });
        const match = /** @type {Wire.Match} */ ({ ...stage?.table, game, seats: [seat] });
        return [{ standing, match, seat }];
      });
      element.hidden = !shown.length;
      list.show(shown.slice(0, MAX_BOARDS));
      redraw(note, stage?.step, () => noteOf(stage?.step ?? 0));
    },
  };
}
