// An anytime challenge, once the viewer has played and while seats are still to be taken.

import { api } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { isolated, listText, points, roughly } from "../lib/format.js";
import { go } from "../lib/router.js";
import { msUntil } from "../lib/time.js";
import { button, confirm } from "../ui/controls.js";
import { actingHost, actsAsHost, hasFreeSeat, leaders, ownSeat } from "./fold.js";
import { startingGrid } from "./grid.js";
import { invitePanel } from "./invite.js";
import { sheet } from "./sheet.js";

/** @import { PhaseView, Scene } from "./screen.js" */

/** @param {Wire.Match} match @param {Wire.Seat} own */
function titleOf(match, own) {
  if (own.resigned) return "You resigned";
  if (own.score == null || !own.moves) return "You've had your turn";
  const [leader] = leaders(match);
  if (!leader || leader.score === own.score) return `${points(own.score)} to beat`;
  return `${isolated(leader.player.name)} leads, ${points(leader.score)} to your ${points(own.score)}`;
}

/** @param {Wire.Match} match @param {Wire.Seat} own */
function textOf(match, own) {
  const awaited = (match.invited ?? []).map(({ name }) => isolated(name));
  const closer = actsAsHost(match) ? "you close" : `${isolated(actingHost(match).name)} closes`;
  return [
    own.resigned && "Anyone who takes a seat and finishes will beat you.",
    awaited.length > 0 && `Waiting for ${listText(awaited)}.`,
    !own.resigned &&
      hasFreeSeat(match) &&
      "Send the link, and your friends race your ghost whenever they like.",
    match.seats.length > 1 &&
      `The result comes once every seat has played, or ${closer} the spare ones.`,
    match.deadline && `It stays open for ${roughly(msUntil(match.deadline))}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Wire.Match} match */
function hostActions({ id, seats }) {
  const close = () =>
    confirm(
      "Close the spare seats?",
      "Nobody else can join, and the result comes as soon as those who have sat down finish.",
      "Close them",
      () => api.act(id, "close"),
    );
  const callOff = () =>
    confirm("Call it off?", "Your game won't count.", "Call it off", () =>
      api.act(id, "withdraw").then(() => go("/", { replace: true })),
    );
  return seats.length > 1
    ? button("primary big", "Close the spare seats", close)
    : button("", "Call it off", callOff);
}

/** @param {Scene} scene @returns {PhaseView} */
export function waiting(scene) {
  const { match: first, game } = scene;
  const grid = startingGrid(scene);
  const [title, text, link, actions] = [h("span"), h("p"), h("div"), h("div", "actions")];
  const outcome = game.outcome(first, /** @type {Wire.Seat} */ (ownSeat(first)));
  return {
    element: sheet(first, title, text, link, grid.element, actions, outcome),
    update(match) {
      const own = /** @type {Wire.Seat} */ (ownSeat(match));
      grid.update(match);
      redraw(title, titleOf(match, own), () => titleOf(match, own));
      redraw(text, textOf(match, own), () => textOf(match, own));
      link.hidden = !hasFreeSeat(match);
      redraw(link, link.hidden, () => !link.hidden && invitePanel(match));
      redraw(
        actions,
        [actsAsHost(match), match.seats.length > 1],
        () => actsAsHost(match) && hostActions(match),
      );
    },
  };
}
