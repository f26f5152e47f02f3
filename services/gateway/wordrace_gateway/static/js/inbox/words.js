// What an item of the inbox says. Everything here is pure.

import { isolated, listText } from "../lib/format.js";

/** @param {Wire.MatchSummary} match @param {string} [meId] */
function resultTitle({ seats }, meId) {
  const named = (/** @type {Wire.SeatSummary[]} */ some) =>
    listText(some.map(({ player }) => isolated(player.name)));
  const firsts = seats.filter(({ place }) => place === 1);
  const others = seats.filter(({ player }) => player.id !== meId);
  if (!meId) return `The result is in: ${named(seats)}`;
  if (firsts.every(({ player }) => player.id !== meId))
    return `${named(firsts)} ${firsts.length > 1 ? "tied for first" : seats.length > 2 ? "won" : "beat you"}`;
  if (firsts.length > 1)
    return `You tied with ${named(firsts.filter((seat) => others.includes(seat)))}`;
  return `You beat ${named(others)}`;
}

/** @param {Wire.InboxItem} item @param {string} [meId] */
export function itemTitle({ kind, state, sender, match, tournament }, meId) {
  const who = isolated(sender?.name ?? tournament?.club_name ?? "");
  switch (state) {
    case "invited":
      return kind === "rematch" ? `${who} wants a rematch` : `${who} challenges you`;
    case "answered":
      return match?.pace === "live" ? `${who} is in your lobby` : `${who} took up your challenge`;
    case "declined":
      return `${who} declined`;
    case "no_contest":
      return match?.seats.length === 1
        ? "Your challenge ended unanswered"
        : "No contest: too few players moved";
    case "open":
      return `${who} has a tournament coming`;
    case "under_way":
      return `${who}'s tournament is on`;
    case "finished":
      return match ? resultTitle(match, meId) : `${who}'s tournament has finished`;
    default:
      return "Something new";
  }
}
