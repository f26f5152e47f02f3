// Tournaments and clubs as rows in lists.

import { tournaments } from "../club/api.js";
import { enteredLobbies } from "../club/memory.js";
import { titleOf } from "../games/catalog.js";
import { h, redraw } from "../lib/dom.js";
import { isolated, listText, momentText, plural, roughly } from "../lib/format.js";
import { msUntil } from "../lib/time.js";
import { icon } from "./icons.js";

/** @import { Child } from "../lib/dom.js" */

const SOON_MS = 60 * 60_000;

/** @param {Wire.TournamentSummary} tournament */
export function whenText({ status, round, rounds, starts_at: startsAt, winners }) {
  if (status === "cancelled") return "Called off";
  if (status === "finished") {
    const names = winners.map(({ name }) => isolated(name));
    if (names.length > 2) return `${names.length} shared first place`;
    return names.length ? `${listText(names)} ${names.length > 1 ? "tied" : "won"}` : "No winner";
  }
  if (status === "playing") return `On now: round ${round} of ${rounds.length}`;
  if (status === "between") return `On now: round ${round + 1} of ${rounds.length} is next`;
  if (!startsAt) return "The lobby is open";
  return msUntil(startsAt) < SOON_MS
    ? `Starts in ${roughly(msUntil(startsAt))}`
    : momentText(startsAt);
}

/** @param {Wire.TournamentSummary} tournament */
const planText = ({ rounds, repeat }) =>
  [
    plural(rounds.length, "round"),
    listText([...new Set(rounds.map(({ game }) => titleOf(game)))]),
    repeat,
  ]
    .filter(Boolean)
    .join(" · ");

/** @param {string} href @param {Child} title @param {Child} details @param {Child} [end] */
export const listRow = (href, title, details, end) =>
  h(
    "li",
    {},
    h(
      "a",
      { href },
      h("span", "emblem", icon("cup")),
      h("span", "what", h("b", {}, title), h("span", "quiet", details)),
      h("span", "how quiet", end),
    ),
  );

/** @param {Wire.TournamentSummary} tournament */
const isEntered = ({ id, club_id: clubId, status }) =>
  status === "waiting" && enteredLobbies.get(clubId) === id;

/** A row on its own club's page. @param {Wire.TournamentSummary} tournament */
export const tournamentRow = (tournament) =>
  listRow(
    `/t/${tournament.id}`,
    tournament.ended_at ? momentText(tournament.ended_at) : whenText(tournament),
    tournament.ended_at ? whenText(tournament) : planText(tournament),
    isEntered(tournament) ? "You're in" : plural(tournament.players, "player"),
  );

/** @param {Wire.TournamentSummary} each */
const publicRow = (each) =>
  listRow(
    `/t/${each.id}`,
    h("bdi", {}, each.club_name),
    whenText(each),
    plural(each.players, "player"),
  );

/** A panel that is hidden while there are none. A failed fetch leaves it as it was. @param {number} limit */
export function publicTournaments(limit) {
  const element = h("section", { class: "panel", hidden: true });
  async function refresh() {
    const open = (await tournaments.listed(limit).catch(() => null))?.tournaments;
    if (!open) return;
    element.hidden = !open.length;
    redraw(
      element,
      [open, open.map(whenText)],
      () =>
        open.length > 0 && [
          h("h2", {}, "Public tournaments"),
          h("ul", "match-list", open.map(publicRow)),
        ],
    );
  }
  return { element, refresh };
}
