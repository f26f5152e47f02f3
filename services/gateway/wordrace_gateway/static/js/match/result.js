// A finished match: who won, how, and what to do next.

import { gameTitle, listingOf, modeName } from "../games/catalog.js";
import { announce } from "../lib/announce.js";
import { h, redraw, unseen } from "../lib/dom.js";
import { dayText, listText, ordinal, points, ratingText, signed } from "../lib/format.js";
import { publicLink } from "../lib/site.js";
import { button, linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { playerLink, silks } from "../ui/players.js";
import { share } from "../ui/share.js";
import { boardAddress, liveStandings } from "../ui/standings.js";
import { liveRecord } from "../ui/statistics.js";
import { ownSeat } from "./fold.js";
import { matchUrl } from "./invite.js";
import { quickMatch, rematch, startMatch } from "./start.js";
import { dailyTabs } from "./tabs.js";

/** @import { Game } from "../games/types.js" */
/** @import { PhaseView, Scene } from "./screen.js" */

const BOARD_ROWS = 5;

/** @param {Wire.Match} match */
function headline(match) {
  const own = ownSeat(match);
  if (match.mode !== "challenge") {
    const [{ player, score }] = match.seats;
    if (score == null) return "No play made";
    return `${own ? "You" : `\u2068${player.name}\u2069`} scored ${points(score)}`;
  }
  if (own && match.winners.includes(own.seat))
    return match.winners.length > 1 ? "A dead heat" : "You win!";
  const names = match.winners.map((seat) => `\u2068${match.seats[seat].player.name}\u2069`);
  return names.length ? `${listText(names)} ${names.length > 1 ? "tie" : "wins"}` : "Race over";
}

/** @param {Wire.Seat} seat @param {Wire.Seat | undefined} next the one placed after it */
const aheadOnTime = (seat, next) =>
  next?.score === seat.score && next.place !== seat.place && next.resigned === seat.resigned;

/** @param {Wire.Match} match */
function finishingOrder(match) {
  const best = Math.max(1, ...match.seats.map((seat) => seat.score ?? 0));
  const seats = match.seats.toSorted((a, b) => (a.place ?? 0) - (b.place ?? 0));
  return seats.map((seat, index) =>
    h(
      "li",
      { class: `seat-${seat.seat}`, "--share": (seat.score ?? 0) / best },
      h("b", "place", seat.place && ordinal(seat.place)),
      silks(seat.seat),
      h(
        "span",
        "finisher",
        playerLink(seat.player),
        seat.resigned && h("span", "tag", "Resigned"),
        aheadOnTime(seat, seats[index + 1]) && h("span", "tag", "Quicker"),
        seat.rating &&
          seat.rating_change != null &&
          h(
            "span",
            "rating-change",
            unseen("Rating "),
            ratingText(seat.rating),
            " ",
            h("b", {}, signed(seat.rating_change)),
          ),
      ),
      h("b", "final-score", points(seat.score)),
    ),
  );
}

/** @param {Wire.Match} match @param {Game} game */
function nextSteps(match, game) {
  const own = ownSeat(match);
  const { id, mode, level } = match;
  const when = match.date ? ` ${dayText(match.date)}` : "";
  const boast = own ? game.boast(match, own) : headline(match);
  const url = mode === "daily" ? publicLink(`/daily/${match.game}`) : matchUrl(match);
  return [
    own &&
      mode === "challenge" &&
      button(
        "primary big",
        [icon("again"), match.next_match_id ? "Accept the rematch" : "Rematch"],
        () => rematch(id),
      ),
    own &&
      mode === "endless" &&
      button("primary big", [icon("again"), "Play again"], () =>
        startMatch({ game: match.game, mode, level }),
      ),
    !own &&
      match.next_match_id &&
      linkButton("primary", "Watch the rematch", `/m/${match.next_match_id}?watch`),
    !own && mode === "daily" && linkButton("primary", "Play today's", `/daily/${match.game}`),
    own && match.rated && button("", [icon("bolt"), "New rival"], () => quickMatch(match)),
    button(own && mode === "daily" ? "primary big" : "", [icon("share"), "Share"], () =>
      share(`Wordrace: ${gameTitle(match)} ${modeName(mode)}${when}\n${boast}`, url),
    ),
    match.seed
      ? linkButton("", [icon("play"), "Replay"], `/m/${id}/replay`)
      : h("p", "quiet", "The replay comes out when this day's games have all ended."),
  ];
}

/** @param {Scene} scene @returns {PhaseView} */
export function result({ match: first, game, signal }) {
  const racing = first.mode === "challenge";
  const title = h("h1", { tabindex: -1 });
  const order = h("ol", { class: "finish", "aria-label": "Finishing order", hidden: !racing });
  const actions = h("div", "actions");
  const outcome = h("div");
  const proof = h("div", "proof");
  const player = ownSeat(first)?.player;
  const board = {
    game: first.game,
    mode: first.mode,
    level: first.level,
    window: first.mode === "daily" ? "day" : "all",
    date: first.mode === "daily" ? first.date : null,
  };
  const won = first.winners.includes(first.you ?? -1);
  let offered = first.next_match_id;

  const element = h(
    "div",
    "result",
    h(
      "section",
      `sheet ${first.game} ${racing && won ? "won" : ""}`,
      h(
        "header",
        "banner",
        title,
        h(
          "p",
          "terms",
          [
            gameTitle(first),
            first.rated ? "Rated" : modeName(first.mode),
            first.date && dayText(first.date),
          ].map((term) => term && h("span", {}, term)),
        ),
      ),
      h("div", "stack", order, racing ? [actions, outcome] : [outcome, actions], proof),
    ),
    h(
      "div",
      "stack",
      first.mode === "daily" && listingOf(first.game)?.archive && dailyTabs(first.game),
      player &&
        !racing &&
        h("section", "panel", h("h2", {}, "Your record"), liveRecord(player.id, first, signal)),
      h(
        "section",
        "panel",
        h("h2", {}, "Leaderboard"),
        liveStandings(board, { limit: BOARD_ROWS, meId: player?.id, around: player?.id }, signal),
        h("a", { href: boardAddress(board) }, "Full leaderboard"),
      ),
    ),
  );

  return {
    element,
    update(match) {
      const featured = ownSeat(match) ?? match.seats[match.winners[0] ?? 0];
      if (match.next_match_id && !offered) announce("A rematch is on offer.");
      offered = match.next_match_id;
      redraw(title, headline(match), () => headline(match));
      redraw(order, match.seats, () => racing && finishingOrder(match));
      redraw(actions, [match.next_match_id, match.seed], () => nextSteps(match, game));
      redraw(outcome, featured, () => game.outcome(match, featured));
      redraw(proof, match.seed, () =>
        h(
          "details",
          {},
          h("summary", {}, "Was it fair?"),
          "The letters were fixed before the start by a seed whose SHA-256 is ",
          h("code", {}, match.commitment),
          ". ",
          match.seed
            ? ["The seed was ", h("code", {}, match.seed), "."]
            : "The seed is still secret.",
        ),
      );
    },
  };
}
