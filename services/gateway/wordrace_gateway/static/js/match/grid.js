// A challenge's seats before its result: taken, kept and free.

import { announce } from "../lib/announce.js";
import { api } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { isolated, points } from "../lib/format.js";
import { reportFlag } from "../report/links.js";
import { button, confirm } from "../ui/controls.js";
import { renameDialog } from "../ui/forms.js";
import { playerName, silks } from "../ui/players.js";
import { actsAsHost, hostOf } from "./fold.js";

/** @param {Wire.Match} match @param {Wire.Player} player */
function removeButton(match, { id, name }) {
  const element = button("link", "Remove", () =>
    confirm(
      `Remove ${isolated(name)}?`,
      "They can still watch, but can't take a seat in this race again.",
      "Remove",
      () => api.remove(match.id, id),
      "danger",
    ),
  );
  element.ariaLabel = `Remove ${name}`;
  return element;
}

/** @param {Wire.Match} before @param {Wire.Match} now */
function announceChanges(before, now) {
  /** @param {Wire.Match} one @param {Wire.Match} other */
  const onlyIn = (one, other) =>
    one.seats.filter(({ player }) => other.seats.every((seat) => seat.player.id !== player.id));
  for (const { player } of onlyIn(now, before)) announce(`${player.name} has joined.`);
  for (const { player } of onlyIn(before, now)) announce(`${player.name} has gone.`);
}

/** @param {import("./screen.js").Scene} scene */
export function startingGrid({ match: first, meId, reconnect }) {
  const element = h("ol", { class: "grid-list", "aria-label": "Seats" });
  let before = first;

  /** @param {Wire.Match} match @param {Wire.Seat} seat */
  function taken(match, { seat, player, resigned, finished, score }) {
    const state = resigned ? "resigned" : finished ? points(score) : "playing";
    const hosts = match.start === "manual" && player.id === hostOf(match).id;
    return h(
      "li",
      {},
      silks(seat),
      playerName(player),
      hosts && h("span", "tag", "Host"),
      h(
        "span",
        "grid-end",
        seat === match.you
          ? button("link", "Rename", () => renameDialog(player.name, reconnect))
          : actsAsHost(match) && match.status === "waiting" && removeButton(match, player),
        match.pace === "anytime" && h("b", {}, state),
        reportFlag({ player, match_id: match.id }, meId),
      ),
    );
  }

  /** @param {Wire.Match} match */
  function rows(match) {
    const { seats, capacity, invited = [], declined = [] } = match;
    /** @param {Wire.Player} player @param {import("../lib/dom.js").Child} end */
    const absent = (player, end) =>
      h("li", "free", h("span", "silks"), playerName(player), h("span", "grid-end", end));
    // Without its one guest a race is called off, and there is a button for that.
    const removes = actsAsHost(match) && capacity > 2;
    return [
      seats.map((seat) => taken(match, seat)),
      invited.map((player) => absent(player, ["Invited", removes && removeButton(match, player)])),
      Array.from({ length: capacity - seats.length - invited.length }, () =>
        h("li", "free", h("span", "silks"), "Free seat"),
      ),
      declined.map((player) => absent(player, "Declined")),
    ];
  }

  return {
    element,
    /** @param {Wire.Match} match */
    update(match) {
      announceChanges(before, match);
      before = match;
      const { seats, capacity, host, invited, declined } = match;
      const states = seats.map((seat) => [seat.player, seat.finished, seat.score, seat.resigned]);
      redraw(element, [states, capacity, host, invited, declined], () => rows(match));
    },
  };
}
