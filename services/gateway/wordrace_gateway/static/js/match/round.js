// One player's round of a tournament, for anyone but that player while they play it.

import { gameTitle } from "../games/catalog.js";
import { h, redraw } from "../lib/dom.js";
import { isolated, points } from "../lib/format.js";
import { reportSeats } from "../report/links.js";
import { linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { whenOut } from "./reveal.js";

/** @import { PhaseView, Scene } from "./screen.js" */

/** @param {Wire.Match} match @returns {[title: string, text: string | false]} */
function words(match) {
  const { seats, you, status, seed, cancel_reason: reason } = match;
  const [seat] = seats;
  const who = you == null ? isolated(seat.player.name) : "You";
  if (reason === "voided") return ["This round was voided", "It earns no points."];
  if (seat.hidden || (status !== "finished" && status !== "cancelled"))
    return [`${who} is in a round`, "Their game is hidden until the round has ended for everyone."];
  if (reason === "too_few_moves") return [`${who} sat this round out`, "No move earns no points."];
  if (status === "cancelled") return ["This round was called off", false];
  return [
    seat.score == null ? `${who} made no score` : `${who} scored ${points(seat.score)}`,
    !seed && `The replay comes out ${whenOut(match)}.`,
  ];
}

/** @param {Scene} scene @returns {PhaseView} */
export function round({ match: first, game }) {
  const title = h("h1", { tabindex: -1 });
  const body = h("div", "stack");
  const terms = h("p", "terms", h("span", {}, gameTitle(first)), h("span", {}, "Tournament round"));
  return {
    element: h("section", `sheet ${first.game}`, h("header", "banner", title, terms), body),
    update(match) {
      const [headline, text] = words(match);
      const played = Boolean(match.seed) && match.status === "finished";
      redraw(title, headline, () => headline);
      redraw(body, [text, played], () => [
        text && h("p", {}, text),
        h(
          "div",
          "actions",
          linkButton("primary", [icon("cup"), "The tournament"], `/t/${match.tournament_id}`),
          played && linkButton("", [icon("play"), "Replay"], `/m/${match.id}/replay`),
        ),
        played && h("div", {}, game.outcome(match, match.seats[0])),
        reportSeats(match),
      ]);
    },
  };
}
