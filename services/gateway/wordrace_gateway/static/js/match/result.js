// A finished match: who won, how, and what to do next.

import { gameTitle, listingOf, modeName } from "../games/catalog.js";
import { queryString } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { dayText, listText, points } from "../lib/format.js";
import { publicLink } from "../lib/site.js";
import { every, msUntil } from "../lib/time.js";
import { reportSeats } from "../report/links.js";
import { button, linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { keepPlayerOffer } from "../ui/keep-player.js";
import { isFormer } from "../ui/players.js";
import { share } from "../ui/share.js";
import { liveRecord } from "../ui/statistics.js";
import { challengeButton } from "./challenging.js";
import { finishingOrder } from "./finish.js";
import { ownSeat, wonAlone } from "./fold.js";
import { matchUrl } from "./invite.js";
import { rematchControls } from "./rematch.js";
import { resultBoard } from "./result-board.js";
import { whenOut } from "./reveal.js";
import { ratingNote, reviewWords } from "./review.js";
import { seriesTerm, seriesText } from "./series.js";
import { quickMatch, startMatch } from "./start.js";
import { matchTabs } from "./tabs.js";

/** @import { Game } from "../games/types.js" */
/** @import { PhaseView, Scene } from "./screen.js" */

const LOOK_MS = 1000;
const MAX_RIVALS = 7;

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

/** A Daily's link names its day, if that day can still be played later. @param {Wire.Match} match */
function shareUrl(match) {
  if (match.mode !== "daily") return matchUrl(match);
  const date = listingOf(match.game)?.archive ? match.date : null;
  return publicLink(`/daily/${match.game}${queryString({ date })}`);
}

/** The others in it, or with none, a friend by a link. @param {Wire.Match} match */
function challengeOf({ game, level, seats, you }) {
  if (!listingOf(game)?.modes.includes("challenge")) return null;
  const others = seats.filter(({ seat, player }) => seat !== you && !isFormer(player));
  // A spectator who asked all of a full race would have no seat left.
  const rivals = others.toSorted((a, b) => (a.place ?? 0) - (b.place ?? 0)).slice(0, MAX_RIVALS);
  const wish = { game, level, rivals: rivals.map(({ player }) => player) };
  return challengeButton("", wish, rivals.length ? "Challenge" : "Challenge a friend");
}

/** @param {Wire.Match} match @param {Game} game */
function nextSteps(match, game) {
  const own = ownSeat(match);
  const { id, mode, level } = match;
  const when = match.date ? ` ${dayText(match.date)}` : "";
  const boast = own ? game.boast(match, own) : headline(match);
  return [
    own &&
      mode === "endless" &&
      button("primary big", [icon("again"), "Play again"], () =>
        startMatch({ game: match.game, mode, level }),
      ),
    !own && mode === "daily" && linkButton("primary", "Play today's", `/daily/${match.game}`),
    own && match.rated && button("", [icon("bolt"), "New rival"], () => quickMatch(match)),
    button(own && mode === "daily" ? "primary big" : "", [icon("share"), "Share"], () =>
      share(`Wordrace: ${gameTitle(match)} ${modeName(mode)}${when}\n${boast}`, shareUrl(match)),
    ),
    challengeOf(match),
    match.seed
      ? linkButton("", [icon("play"), "Replay"], `/m/${id}/replay`)
      : h("p", "quiet", `The replay comes out ${whenOut(match)}.`),
  ];
}

/** @param {Scene} scene @returns {PhaseView} */
export function result(scene) {
  const { match: first, game, signal, reconnect } = scene;
  const rematch = rematchControls(scene);
  const series = h("p", "series");
  const racing = first.mode === "challenge";
  const title = h("h1", { tabindex: -1 });
  const order = h("ol", { class: "finish", "aria-label": "Finishing order", hidden: !racing });
  const actions = h("div", "actions");
  const outcome = h("div");
  const notes = h("div", { class: "stack optional", role: "status" });
  const proof = h("div", "proof");
  const report = h("div", "optional");
  const board = resultBoard(first, signal);
  const player = ownSeat(first)?.player;
  // Nothing is sent when a Daily's seed comes out, so the page asks for itself.
  let closesAt = first.seed ? null : first.day?.closes_at;
  every(LOOK_MS, signal, () => {
    if (!closesAt || msUntil(closesAt) > -LOOK_MS) return;
    closesAt = null;
    reconnect();
  });

  const element = h(
    "div",
    "result",
    h(
      "section",
      `sheet ${first.game} ${wonAlone(first) ? "won" : ""}`,
      h(
        "header",
        "banner",
        title,
        h(
          "p",
          "terms",
          [
            gameTitle(first),
            first.rated && first.rating_note !== "met_twice" ? "Rated" : modeName(first.mode),
            first.date && dayText(first.date),
            seriesTerm(first),
          ].map((term) => term && h("span", {}, term)),
        ),
      ),
      h(
        "div",
        "stack",
        order,
        notes,
        racing ? [series, rematch.element, actions, outcome] : [outcome, actions],
        proof,
        report,
      ),
    ),
    h(
      "div",
      "stack",
      first.mode === "daily" && listingOf(first.game)?.archive && matchTabs(first, signal),
      player && keepPlayerOffer(signal),
      player &&
        !racing &&
        h("section", "panel", h("h2", {}, "Your record"), liveRecord(player.id, first, signal)),
      board.element,
    ),
  );

  return {
    element,
    update(match) {
      const featured = ownSeat(match) ?? match.seats[match.winners[0] ?? 0];
      if (racing) rematch.update(match);
      redraw(series, seriesText(match), () => seriesText(match));
      redraw(title, headline(match), () => headline(match));
      redraw(order, match.seats, () => racing && finishingOrder(match));
      redraw(actions, [match.seats.map(({ player }) => player), match.seed], () =>
        nextSteps(match, game),
      );
      const [review, rating] = [reviewWords(match), ratingNote(match)];
      redraw(notes, [review, rating], () => [
        review && h("p", "callout review", h("b", {}, `${review[0]}. `), review[1]),
        rating && h("p", "quiet rating-note", rating),
      ]);
      board.update(match);
      redraw(
        report,
        match.seats.map(({ player }) => player),
        () => reportSeats(match),
      );
      redraw(outcome, match, () => game.outcome(match, featured));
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
