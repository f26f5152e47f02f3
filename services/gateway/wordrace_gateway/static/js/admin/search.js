// Finds players, clubs and matches.

import { h } from "../lib/dom.js";
import { momentText } from "../lib/format.js";
import { go } from "../lib/router.js";
import { oneFieldForm } from "../ui/forms.js";
import { panel } from "../ui/layout.js";
import { empty } from "../ui/notices.js";
import { section } from "../ui/section.js";
import { admin } from "./api.js";
import {
  adminAddress,
  clubFacts,
  clubFileLink,
  detailLine,
  matchList,
  playerFileLink,
} from "./links.js";

// The server's limit for each kind.
const MAX_FOUND = 20;

/** @param {Wire.PlayerFile} player */
const playerItem = (player) =>
  h(
    "li",
    {},
    playerFileLink(player),
    detailLine(player.created_at && `Joined ${momentText(player.created_at)}`),
  );

/** @param {Wire.ClubFile} club */
const clubItem = (club) => h("li", {}, clubFileLink(club), detailLine(clubFacts(club)));

/** @param {string} text */
async function results(text) {
  const { players, clubs, matches } = await admin.search(text);
  if (!players.length && !clubs.length && !matches.length)
    return empty("Nothing found", "Try any part of a name, or a whole id, club code or link.");
  return [
    Math.max(players.length, clubs.length) >= MAX_FOUND &&
      h("p", "quiet", `Only the closest ${MAX_FOUND} of a kind are shown, so there may be more.`),
    players.length > 0 && panel("Players", h("ul", "people", players.map(playerItem))),
    clubs.length > 0 && panel("Clubs", h("ul", "people", clubs.map(clubItem))),
    matches.length > 0 && panel("Matches", matchList(matches)),
  ];
}

/** @param {string} text */
export const search = (text) => [
  oneFieldForm({ name: "Name, id, club code or link", action: "Search", value: text }, (q) =>
    go(adminAddress({ show: "search", q: q.trim() })),
  ),
  text && section(() => results(text)).element,
];
