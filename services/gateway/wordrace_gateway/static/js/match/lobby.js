// A live challenge that has yet to start, for its players and for anyone who watches.

import { api } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { isolated, listText } from "../lib/format.js";
import { go } from "../lib/router.js";
import { button, linkButton } from "../ui/controls.js";
import { actsAsHost, hasFreeSeat, hostOf, isHost, maySit, wasRemoved } from "./fold.js";
import { startingGrid } from "./grid.js";
import { invitePanel } from "./invite.js";
import { primer, sheet } from "./sheet.js";

/** @import { PhaseView, Scene } from "./screen.js" */

const MAX_SEATS = 8;

/** Whoever offers a rematch has seat 0, and need not be its host. @param {Wire.Match} match */
const runsIt = (match) => isHost(match) || (match.you === 0 && match.start !== "manual");

/** @param {Wire.Match} match */
function titleOf(match) {
  if (match.you == null) return "Waiting for the start";
  if (match.rematch_of && match.invited?.length) return "Rematch offered";
  if (!isHost(match)) return "Waiting for the start";
  if (hasFreeSeat(match)) return "Invite a friend";
  return match.invited?.length ? "Challenge sent" : "Everyone is here";
}

/** @param {Wire.Match} match @param {string | undefined} meId */
function statusOf(match, meId) {
  if (wasRemoved(match, meId)) return "The host has removed you from this race. You can watch.";
  const awaited = (match.invited ?? []).map(({ name }) => isolated(name));
  const host = isolated(hostOf(match).name);
  const waiting = awaited.length ? `Waiting for ${listText(awaited)}. ` : "";
  const called =
    awaited.length && match.you != null ? " We'll call you on any page of the site." : "";
  if (match.rated || match.start !== "manual")
    return `${waiting}The race starts when every seat is taken.${called}`;
  if (isHost(match)) return `${waiting}The race starts when you say.`;
  if (match.host_away) return `${host} has been gone for a minute, so any player can start.`;
  return `${waiting}${host} starts the race.`;
}

/** @param {Wire.Match} match @param {string | undefined} meId */
function firstActions(match, meId) {
  const count = match.seats.length;
  const text = count < match.capacity ? `Start with ${count}` : "Start the race";
  const mayStart = count > 1 && (runsIt(match) || (match.you != null && match.host_away));
  return [
    mayStart && button("primary big", text, () => api.act(match.id, "start")),
    match.you == null &&
      maySit(match, meId) &&
      linkButton("primary", "Take a seat", `/m/${match.id}`),
  ];
}

/** @param {Wire.Match} match */
function lastActions(match) {
  const { id, capacity, seats, rematch_of: before } = match;
  /** @param {"withdraw" | "leave"} verb */
  const quit = (verb) => () =>
    api.act(id, verb).then(() => go(before ? `/m/${before}` : "/", { replace: true }));
  const callsOff = runsIt(match) || actsAsHost(match);
  const addsSeat = actsAsHost(match) && !hasFreeSeat(match) && capacity < MAX_SEATS;
  return [
    addsSeat && button("", "Add a seat", () => api.setSeats(id, capacity + 1)),
    callsOff && button("", "Call it off", quit("withdraw")),
    match.you != null &&
      (!callsOff || seats.filter(({ player }) => !player.bot).length > 1) &&
      button("", "Leave", quit("leave")),
  ];
}

/** @param {Scene} scene @returns {PhaseView} */
export function lobby(scene) {
  const { meId } = scene;
  const grid = startingGrid(scene);
  const [title, status] = [h("span"), h("p", { role: "status" })];
  const [first, link, last] = [h("div", "actions"), h("div"), h("div", "actions")];
  return {
    element: sheet(scene.match, title, status, first, link, grid.element, last, primer(scene)),
    update(match) {
      const { seats, capacity, host, host_away: away, free_seats: free, invited } = match;
      const facts = [seats.length, capacity, host, away, free, invited];
      grid.update(match);
      redraw(title, titleOf(match), () => titleOf(match));
      redraw(status, statusOf(match, meId), () => statusOf(match, meId));
      redraw(first, facts, () => firstActions(match, meId));
      redraw(last, facts, () => lastActions(match));
      link.hidden = !hasFreeSeat(match) || wasRemoved(match, meId);
      redraw(link, link.hidden, () => !link.hidden && invitePanel(match));
    },
  };
}
