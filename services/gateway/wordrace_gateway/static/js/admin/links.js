// How players, clubs and matches are named to a moderator, each as a link to its file.

import { gameTitle, modeName } from "../games/catalog.js";
import { queryString } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { isolated, label, momentText, plural, points } from "../lib/format.js";
import { playerName } from "../ui/players.js";

/** @param {import("../lib/api.js").Query} query */
export const adminAddress = (query) => `/admin${queryString(query)}`;

/** @param {(string | false | null | undefined)[]} parts */
export const detailLine = (...parts) => h("p", "quiet", parts.filter(Boolean).join(" · "));

/** @param {Record<string, boolean>} facts */
const tags = (facts) =>
  Object.entries(facts).map(([text, holds]) => holds && h("span", "tag", text));

/** @param {Wire.PlayerFile} player */
export const playerTags = (player) =>
  tags({
    Bot: player.bot && !player.marked,
    "Marked as a bot": player.marked,
    Banned: player.banned,
    Erased: player.erased,
    Moderator: player.moderator,
    "Name locked": player.name_locked,
  });

/** @param {Wire.ClubFile} club */
export const clubTags = (club) =>
  tags({ Closed: club.closed, Gone: club.gone, "Name locked": club.name_locked });

/** @param {Wire.ClubFile} club */
export const clubFacts = (club) =>
  `${club.public ? "Public" : "Private"} club · ${plural(club.members, "member")}`;

/** @param {Wire.Player} player */
export const seatedLink = (player) =>
  h("a", { href: adminAddress({ player: player.id }) }, playerName(player));

/** @param {Wire.PlayerFile} player */
export const playerFileLink = (player) =>
  h(
    "span",
    "subject",
    h("a", { href: adminAddress({ player: player.id }) }, h("bdi", {}, player.name)),
    playerTags(player),
  );

/** @param {Wire.ClubFile} club */
export const clubFileLink = (club) =>
  h(
    "span",
    "subject",
    h("a", { href: adminAddress({ club: club.id }) }, h("bdi", {}, club.name)),
    clubTags(club),
  );

/** @param {{game: string, mode: string, level: string}} match */
export const matchTitle = (match) => `${gameTitle(match)} · ${modeName(match.mode)}`;

/** @param {Wire.MatchSummary} match */
function matchItem(match) {
  const seats = match.seats.map(
    ({ player, score }) => `${isolated(player.name)}${score == null ? "" : ` ${points(score)}`}`,
  );
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("a", { href: adminAddress({ match: match.id }) }, matchTitle(match)),
      detailLine(
        seats.join(" v "),
        match.rated && "Rated",
        match.status !== "finished" && label(match.status),
        momentText(match.created_at),
      ),
    ),
  );
}

/** @param {Wire.MatchSummary[]} matches */
export const matchList = (matches) => h("ul", "people", matches.map(matchItem));
