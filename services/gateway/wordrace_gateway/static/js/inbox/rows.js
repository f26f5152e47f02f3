// The inbox's items as rows, each with the answers that it takes.

import { gameTitle, titleOf } from "../games/catalog.js";
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { momentText, points } from "../lib/format.js";
import { go } from "../lib/router.js";
import { reportFlag } from "../report/links.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { confirmBlock } from "./blocking.js";
import { itemTitle } from "./words.js";

/** @param {Wire.InboxItem} item */
export const isInvitation = ({ state }) => state === "invited";

/** Tournaments in which the player has a round running. @param {Wire.Inbox} inbox */
export const runningRounds = ({ items, racing }) =>
  items.filter(({ tournament_id: id }) => id && racing.some((call) => call.tournament_id === id));

/** Nothing where a resignation or the time decided it, since the scores would mislead. @param {Wire.MatchSummary} match @param {string} meId */
function scoresOf({ seats }, meId) {
  const [own, other] = seats[0].player.id === meId ? seats : seats.toReversed();
  if (seats.length !== 2 || own.score == null || other.score == null) return null;
  const agrees =
    Math.sign(own.score - other.score) === Math.sign((other.place ?? 0) - (own.place ?? 0));
  return agrees ? `${points(own.score)} to ${points(other.score)}` : null;
}

/** @param {Wire.InboxItem} item @param {string} meId */
function details({ state, at, match, tournament }, meId) {
  if (!match) {
    const startsAt = state === "open" && tournament?.starts_at;
    const when = startsAt ? `Starts ${momentText(startsAt)}` : momentText(at);
    return [state !== "finished" && tournament?.entered && "You're in", when];
  }
  return [
    state === "finished" && scoresOf(match, meId),
    gameTitle(match),
    state === "invited" && (match.pace === "live" ? "Live" : "Anytime"),
    match.best_of && `Best of ${match.best_of}`,
    momentText(at),
  ];
}

/** @param {Wire.MatchSummary} match @param {Wire.Player | null | undefined} sender */
function answers({ id, pace }, sender) {
  const accept = () => api.act(id, "join").then(() => go(`/m/${id}`));
  return h(
    "div",
    "actions",
    button("primary small", pace === "live" ? "Accept" : "Play now", accept),
    button("small", "Decline", () => api.act(id, "decline")),
    sender && button("link", "Block", () => confirmBlock(sender)),
  );
}

/** Whoever sent it, who may have no seat in its match. @param {Wire.InboxItem} item @param {string} meId */
function reportSender({ sender: player, match }, meId) {
  const seated = match?.seats.some((seat) => seat.player.id === player?.id);
  return player && reportFlag({ player, match_id: seated ? match?.id : null }, meId);
}

/** @param {Wire.InboxItem} item @param {string} meId @param {boolean} fresh */
export function itemRow(item, meId, fresh = !item.read) {
  const { match, match_id: matchId, tournament_id: tournamentId } = item;
  return h(
    "li",
    `inbox-item ${match?.game ?? ""}`,
    h(
      "a",
      { href: matchId ? `/m/${matchId}` : `/t/${tournamentId}` },
      h(
        "span",
        { class: "emblem", "aria-hidden": true },
        match ? titleOf(match.game)[0] : icon("cup"),
      ),
      h(
        "span",
        "what",
        h("b", {}, itemTitle(item, meId)),
        h("span", "quiet", details(item, meId).filter(Boolean).join(" · ")),
      ),
      fresh && h("span", "tag", "New"),
    ),
    reportSender(item, meId),
    match && isInvitation(item) && answers(match, item.sender),
  );
}
