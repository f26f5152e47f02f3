// A result's rematch: it follows the next match, so that its buttons say what is so.

import { api } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { isolated, listText } from "../lib/format.js";
import { go } from "../lib/router.js";
import { eitherSignal } from "../lib/signals.js";
import { keepSocket } from "../lib/socket.js";
import { button, confirm, linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { isFormer } from "../ui/players.js";
import { hasFreeSeat, isInvited, ownSeat } from "./fold.js";

/** @import { Child } from "../lib/dom.js" */

/** @param {Wire.Match} match */
const isMidSeries = ({ series }) => Boolean(series?.best_of) && series?.winner == null;

/** @param {Wire.Match} next @param {string | undefined} meId */
function whyOff({ cancel_reason: reason, declined = [], capacity }, meId) {
  const names = declined.map(({ id, name }) => (id === meId ? "You" : isolated(name)));
  if (names.length && capacity === 1) return `${listText(names)} declined the last offer.`;
  if (reason === "expired") return "The last offer ran out.";
  return reason === "withdrawn"
    ? "The last offer was called off."
    : "The last rematch didn't count.";
}

/** Between two it can be offered again, and a group goes on without the player. @param {Wire.Match} next */
function decline({ id, capacity }) {
  const send = () => api.act(id, "decline");
  return capacity > 2
    ? confirm("Decline?", "The others go on without you.", "Decline", send)
    : send();
}

/** @param {Wire.Match} match @param {Wire.Match | null} next @returns {Child} */
function controls(match, next) {
  const meId = ownSeat(match)?.player.id;
  const noun = isMidSeries(match) ? "the next game" : "the rematch";
  /** @param {string} text */
  const ask = (text) =>
    button("primary big", [icon("again"), text], async () =>
      go(`/m/${(await api.act(match.id, "rematch")).id}`),
    );
  /** @param {string} text */
  const note = (text) => h("p", { class: "quiet", role: "status" }, text);
  if (!next || next.status === "cancelled") {
    if (meId && match.seats.every(({ player }) => player.id === meId || isFormer(player)))
      return note("Your rival no longer plays here.");
    const offer = isMidSeries(match)
      ? "Next game"
      : match.series?.best_of
        ? "New series"
        : "Rematch";
    return meId ? [next && note(whyOff(next, meId)), ask(offer)] : [];
  }
  const address = `/m/${next.id}`;
  if (next.status === "finished") return [linkButton("primary", `See ${noun}`, address)];
  if (ownSeat(next)) {
    const offered = next.you === 0 && next.seats.length === 1;
    return [
      offered && note(`You have offered ${noun}.`),
      linkButton("primary big", `Go to ${noun}`, address),
    ];
  }
  if (!isInvited(next, meId)) return [linkButton("primary", `Watch ${noun}`, `${address}?watch`)];
  return [
    note(`${isolated(next.seats[0].player.name)} is ready for ${noun}.`),
    ask(`Accept ${noun}`),
    button("", "Decline", () => decline(next)),
  ];
}

/** @param {import("./screen.js").Scene} scene */
export function rematchControls({ match, signal, embedded }) {
  const element = h("div", "actions");
  /** @type {Wire.Match | null} */
  let next = null;
  /** @type {{id: string | null, end: AbortController}} */
  let following = { id: null, end: new AbortController() };
  // Someone who opens an old result has come to see that one.
  let wasWaiting = !match.next_match_id;

  function draw() {
    const players = [match, next].map((each) => each?.seats.map(({ player }) => player));
    const facts = [players, next && [next.id, next.status, next.invited, next.declined]];
    redraw(element, facts, () => controls(match, next));
  }

  /** A spectator goes along once there is a race to see, or a seat to take. @param {Wire.Match} now */
  function carrySpectator(now) {
    const racing = now.pace === "live" && ["countdown", "playing"].includes(now.status);
    const opened = now.status === "waiting" && hasFreeSeat(now);
    wasWaiting ||= now.status === "cancelled" || (now.status === "waiting" && !opened);
    if (match.you == null && !embedded && wasWaiting && (racing || opened))
      go(`/m/${now.id}?watch`);
  }

  /** @param {string} id */
  function follow(id) {
    following.end.abort();
    const { end } = (following = { id, end: new AbortController() });
    keepSocket(`/matches/${id}/ws`, eitherSignal(signal, end.signal), {
      frame(frame) {
        if (frame.type !== "snapshot") return;
        const now = /** @type {Wire.Match} */ (frame.match);
        next = now;
        draw();
        carrySpectator(now);
        if (now.status === "finished" || now.status === "cancelled") end.abort();
      },
    });
  }

  return {
    element,
    /** @param {Wire.Match} now */
    update(now) {
      match = now;
      if (now.next_match_id && now.next_match_id !== following.id) follow(now.next_match_id);
      draw();
    },
  };
}
