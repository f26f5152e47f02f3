// Before a race: the invitation, the lobby, the quick-match queue, and waiting for a friend's turn.

import { gameTitle, listingOf } from "../games/catalog.js";
import { hasModule } from "../games/shipped.js";
import { announce } from "../lib/announce.js";
import { api } from "../lib/api.js";
import { fill, h, redraw } from "../lib/dom.js";
import { clockText, points, roughly } from "../lib/format.js";
import { go } from "../lib/router.js";
import { ensurePlayer } from "../lib/session.js";
import { every, msUntil } from "../lib/time.js";
import { button, dialog, linkButton } from "../ui/controls.js";
import { renameForm } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { playerName, silks } from "../ui/players.js";
import { ownSeat } from "./fold.js";
import { invitePanel } from "./invite.js";
import { raceBot } from "./start.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { PhaseView, Scene } from "./screen.js" */

const OFFER_BOT_MS = 10_000;

/** @param {Wire.Match} match @param {Child} title @param {...Child} content */
function sheet(match, title, ...content) {
  const terms = [
    gameTitle(match),
    match.rated ? "Rated" : match.pace === "live" ? "Live" : "Anytime",
    match.clock_s && `${clockText(match.clock_s * 1000)} on the clock`,
  ];
  return h(
    "section",
    `sheet ${match.game}`,
    h(
      "header",
      "banner",
      h("h1", { tabindex: -1 }, title),
      h(
        "p",
        "terms",
        terms.map((term) => term && h("span", {}, term)),
      ),
    ),
    h("div", "stack", ...content),
  );
}

/** The seats, taken and free. @param {Scene} scene */
function startingGrid({ match: first, reconnect }) {
  const element = h("ol", { class: "grid-list", "aria-label": "Seats" });
  let seated = first.seats.length;

  /** @param {string} name */
  function rename(name) {
    const box = dialog(
      "Change your name",
      renameForm(name, () => {
        box.close();
        reconnect();
      }),
    );
  }

  /** @param {Wire.Match} match @param {number} number */
  function row(match, number) {
    const seat = match.seats[number];
    if (!seat) return h("li", "free", h("span", "silks"), "Free seat");
    const state = seat.resigned ? "resigned" : seat.finished ? points(seat.score) : "playing";
    const played = match.pace === "anytime" && state;
    return h(
      "li",
      {},
      silks(number),
      playerName(seat.player),
      number === match.you && button("link", "Rename", () => rename(seat.player.name)),
      played && h("b", {}, played),
    );
  }

  return {
    element,
    /** @param {Wire.Match} match */
    update(match) {
      for (const { player } of match.seats.slice(seated)) announce(`${player.name} has joined.`);
      seated = match.seats.length;
      const facts = match.seats.map(({ player, finished, score, resigned }) => [
        player,
        finished,
        score,
        resigned,
      ]);
      redraw(element, facts, () =>
        Array.from({ length: match.capacity }, (_, number) => row(match, number)),
      );
    },
  };
}

/** @param {Scene} scene */
const primer = ({ game, match }) =>
  h(
    "div",
    "primer",
    h("h2", {}, "How to play"),
    h(
      "ol",
      "steps",
      game.howToPlay().map((line) => h("li", {}, line)),
    ),
    match.you == null &&
      hasModule(match.game, "lessons") &&
      h("a", { href: `/learn?game=${match.game}&match=${match.id}` }, "Try the walk-through first"),
  );

/** @param {Scene} scene @returns {PhaseView} */
export function invitation(scene) {
  const { match, takeSeat } = scene;
  const grid = startingGrid(scene);
  const join = () => takeSeat(() => ensurePlayer().then(() => api.act(match.id, "join")));
  const element = sheet(
    match,
    [h("bdi", {}, match.seats[0].player.name), " challenges you"],
    h(
      "div",
      "actions",
      button("primary big", [icon("play"), "Join the race"], join),
      linkButton("big", [icon("eye"), "Watch"], `/m/${match.id}?watch`),
    ),
    match.pace === "anytime" &&
      h("p", "quiet", "You start as soon as you join, against your rivals' ghosts."),
    primer(scene),
    grid.element,
  );
  return { element, update: grid.update };
}

/** @param {Scene} scene @returns {PhaseView} */
export function lobby(scene) {
  const { match } = scene;
  const grid = startingGrid(scene);
  const actions = h("div", "actions");
  const callOff = () => api.act(match.id, "withdraw").then(() => go("/", { replace: true }));
  const isRematch = match.rematch_of != null;
  const open = !match.rated && !isRematch;
  const title = isRematch
    ? "Rematch offered"
    : match.you === 0
      ? "Invite a friend"
      : "Waiting for the start";
  return {
    element: sheet(match, title, open && invitePanel(match), grid.element, actions, primer(scene)),
    update(now) {
      grid.update(now);
      const canStart = now.seats.length > 1;
      redraw(actions, now.seats.length, () => [
        h("p", "quiet", "The race starts when every seat is taken."),
        now.you === 0 &&
          canStart &&
          button("primary", `Start with ${now.seats.length}`, () => api.act(match.id, "start")),
        now.you === 0 && button("", "Call it off", callOff),
        now.you == null && open && linkButton("primary", "Take a seat", `/m/${match.id}`),
      ]);
    },
  };
}

/** @param {Scene} scene @returns {PhaseView} */
export function searching(scene) {
  const { match, signal } = scene;
  const waited = h("b", { role: "timer" });
  const offer = h("div", { class: "actions", role: "status" });
  const withdraw = () => api.act(match.id, "withdraw");
  const hasBots = listingOf(match.game)?.house_bots;
  function tick() {
    const waitedMs = -msUntil(match.created_at);
    fill(waited, clockText(waitedMs));
    const offering = hasBots && waitedMs >= OFFER_BOT_MS;
    redraw(
      offer,
      offering,
      () =>
        offering && [
          h("p", {}, "Nobody is about just now. Keep waiting, or race a bot."),
          button("primary", [icon("bot"), "Race a bot"], () =>
            withdraw().then(() => raceBot(match, { replace: true })),
          ),
        ],
    );
  }
  tick();
  every(250, signal, tick);
  return {
    element: sheet(
      match,
      "Looking for a rival",
      h(
        "div",
        "searching",
        h("span", "flag waving"),
        waited,
        button("", "Cancel", () => withdraw().then(() => go("/", { replace: true }))),
      ),
      offer,
      primer(scene),
    ),
  };
}

/** An anytime challenge, once the caller has played and while seats are free. @param {Scene} scene @returns {PhaseView} */
export function waiting(scene) {
  const { match, game } = scene;
  const grid = startingGrid(scene);
  const seat = /** @type {Wire.Seat} */ (ownSeat(match));
  const element = sheet(
    match,
    seat.resigned
      ? "You resigned"
      : seat.score == null
        ? "You've had your turn"
        : `${points(seat.score)} to beat`,
    h(
      "p",
      {},
      seat.resigned
        ? "Anyone who takes a seat and finishes will beat you."
        : "Send the link, and your friends race your ghost whenever they like.",
      match.deadline && ` It stays open for ${roughly(msUntil(match.deadline))}.`,
    ),
    invitePanel(match),
    grid.element,
    game.outcome(match, seat),
  );
  return { element, update: grid.update };
}
