// Lists of matches, a page at a time.

import { gameTitle, modeName, titleOf } from "../games/catalog.js";
import { h, unseen } from "../lib/dom.js";
import { dayText, isolated, listText, momentText, ordinal, points, signed } from "../lib/format.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

/** @import { Child } from "../lib/dom.js" */

/** @param {Wire.MatchSummary} match */
export const needsPlayer = ({ mode, turn }) =>
  mode === "challenge" && (turn === "yours" || turn === "start");

/** @param {Wire.MatchSummary} match @param {Wire.SeatSummary} own @returns {Child[]} */
function openState({ mode, status, turn, seats, capacity, invited = [] }, own) {
  if (mode !== "challenge") return ["Running"];
  const ownFirst = [own, ...seats.filter((seat) => seat !== own)];
  const scores = ownFirst.map(({ score_so_far: score }) => score);
  const note = scores.some((score) => score != null)
    ? scores.map(points).join(" v ")
    : `${seats.length} of ${capacity} seats`;
  if (turn === "yours") return ["Your turn", note];
  if (turn === "start") return ["Yours to start", note];
  const toPlay = invited.length + seats.filter(({ finished }) => finished === false).length;
  if (turn === "theirs" && toPlay) return ["Their turn", note];
  return [status === "waiting" || seats.length < capacity ? "Waiting" : "Running", note];
}

/** @param {Wire.MatchSummary} match @param {Wire.SeatSummary | undefined} own @returns {Child[]} */
function state(match, own) {
  if (match.status === "cancelled") {
    const declined = match.declined?.length && match.capacity === 1;
    return [match.tournament_id ? "No score" : declined ? "Declined" : "Cancelled"];
  }
  if (match.tournament_id)
    return [match.status === "finished" ? points(match.seats[0]?.score) : "Running"];
  if (match.status !== "finished" && !own)
    return [[icon("eye"), ` ${match.spectators ?? 0}`, unseen(" watching")]];
  if (match.status !== "finished" && own) return openState(match, own);
  if (match.mode !== "challenge" || !own?.place) return [points(own?.score)];
  const shared = match.seats.some((seat) => seat !== own && seat.place === own.place);
  return [
    own.place === 1 ? (shared ? "Tied" : "Won") : `${shared ? "=" : ""}${ordinal(own.place)}`,
    `${points(own.score)}${own.rating_change == null ? "" : ` · ${signed(own.rating_change)}`}`,
  ];
}

/** @param {Wire.MatchSummary} match @param {string} [playerId] whose list this is */
export function matchRow(match, playerId) {
  const own = match.seats.find((seat) => seat.player.id === playerId);
  const seated = match.seats.filter((seat) => seat !== own).map(({ player }) => player);
  const others = [...seated, ...(match.invited ?? [])];
  const names = (others.length ? others : (match.declined ?? [])).map(
    ({ name, bot }) => `${isolated(name)}${bot ? " (bot)" : ""}`,
  );
  const title = !names.length
    ? match.tournament_id
      ? "Tournament round"
      : modeName(match.mode)
    : own
      ? `v ${listText(names)}`
      : names.join(" v ");
  const details = [
    gameTitle(match),
    match.rated && "Rated",
    match.best_of && `Best of ${match.best_of}`,
    match.date ? dayText(match.date) : own && momentText(match.created_at),
  ];
  const [headline, note] = state(match, own);
  // A round is best played from its tournament's page, which carries on into the next.
  const running = own && match.tournament_id && !match.ended_at;
  const href = running ? `/t/${match.tournament_id}` : `/m/${match.id}${own ? "" : "?watch"}`;
  return h(
    "li",
    match.game,
    h(
      "a",
      { href },
      h("span", { class: "emblem", "aria-hidden": true }, titleOf(match.game)[0]),
      h("span", "what", h("b", {}, title), h("span", "quiet", details.filter(Boolean).join(" · "))),
      h("span", "how", h("b", {}, headline), note && h("span", "quiet", note)),
    ),
  );
}

/**
 * @param {(cursor: string | null) => Promise<Wire.MatchList>} fetchPage
 * @param {string} playerId @param {Child} whenEmpty
 */
export async function pagedMatches(fetchPage, playerId, whenEmpty) {
  const list = h("ul", "match-list");
  /** @type {string | null} */
  let cursor = null;
  const more = button("", "Show more", addPage);
  async function addPage() {
    const page = await fetchPage(cursor);
    list.append(...page.matches.map((match) => matchRow(match, playerId)));
    cursor = page.next_cursor;
    more.hidden = !cursor;
  }
  await addPage();
  return list.children.length || cursor ? [list, more] : h("div", {}, whenEmpty);
}
