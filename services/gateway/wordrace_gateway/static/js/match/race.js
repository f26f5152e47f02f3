// A match under way, for a player or a spectator. It fills the window and never scrolls.

import { gameTitle, listingOf, modeName } from "../games/catalog.js";
import { announce, toast } from "../lib/announce.js";
import { h, pulse, redraw, unseen } from "../lib/dom.js";
import { dayText, isolated, points } from "../lib/format.js";
import { sleep } from "../lib/time.js";
import { button, dialog, iconButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { alerts } from "./alerts.js";
import { raceClock } from "./clock.js";
import { hasFreeSeat, leaders, ownSeat, seatsOpen, wasRemoved, withLiveScores } from "./fold.js";
import { invitePanel } from "./invite.js";
import { openMenu } from "./menu.js";
import { seatPanels } from "./seats.js";
import { matchTabs } from "./tabs.js";

/** @import { PhaseView, Scene } from "./screen.js" */

// The last board stays up this long before the result takes its place.
const LINGER_MS = 900;

/** @param {Wire.Match} match */
export function standing(match) {
  const own = ownSeat(match);
  if (match.tournament_id) return "Tournament round";
  if (match.mode !== "challenge")
    return `${modeName(match.mode)} · ${match.mode === "daily" && match.date ? dayText(match.date) : gameTitle(match)}`;
  if (match.seats.length < 2) return own ? "Set a score to beat" : "Setting a score to beat";
  const winner = match.won_by == null ? null : match.seats[match.won_by];
  if (winner) return winner === own ? "You've won" : `${isolated(winner.player.name)} has won`;
  if (own?.resigned) return "You resigned. The race goes on";
  if (own?.finished && match.status === "playing") return "Finished. Waiting for the others";
  if (match.status === "playing" && match.seats.some((seat) => seat.hidden) && !own?.finished)
    return "Scores show at the end";
  const [leader, ...tied] = leaders(match);
  if (match.seats.filter((seat) => !seat.resigned).length < 2) return "One player is left";
  if (!leader) return "All level";
  const lead = (leader.score ?? 0) - (own?.score ?? 0);
  if (tied.length) return own && lead ? `${points(lead)} behind the leaders` : "Level at the top";
  const chasers = match.seats.filter((seat) => seat !== leader && !seat.resigned);
  const behind =
    own && own !== leader ? (own.score ?? 0) : Math.max(...chasers.map((seat) => seat.score ?? 0));
  const gap = points((leader.score ?? 0) - behind);
  const name = isolated(leader.player.name);
  if (!own) return `${name} leads by ${gap}`;
  return leader === own ? `You lead by ${gap}` : `${gap} behind ${name}`;
}

/** @param {Wire.Match} before @param {Wire.Match} now */
function announceRivals(before, now) {
  for (const seat of now.seats) {
    const was = before.seats[seat.seat];
    if (seat.seat === now.you) continue;
    if (!was) announce(`${seat.player.name} has joined.`);
    else if (seat.finished && !was.finished)
      announce(`${seat.player.name} has ${seat.resigned ? "resigned" : "finished"}.`);
    // A player in a crowd hears only of the leader, or their own moves would be drowned out.
    else if (
      seat.score !== was.score &&
      (now.you == null || now.seats.length === 2 || leaders(now).includes(seat))
    ) {
      announce(`${seat.player.name} has ${points(seat.score)}.`);
    }
  }
}

/** @param {Scene} scene @returns {PhaseView} */
export function race(scene) {
  const { game, signal, crowd } = scene;
  let match = withLiveScores(scene.match);
  const player = match.you == null ? null : game.playerView(scene.send, signal);
  const panels = seatPanels(game, signal, player ? "Rivals" : "Players");
  const timer = raceClock(match, signal);
  const news = alerts(scene);
  const score = h("b", "own-score");
  const lead = h("span", "lead");
  const shared = h("div", "shared");
  const invite = button("primary small", "Invite", () =>
    dialog("Invite a friend", invitePanel(match)),
  );
  const archived = match.mode === "daily" && listingOf(match.game)?.archive && player;
  const [backTo, backName] =
    match.tournament_id && !crowd ? [`/t/${match.tournament_id}`, "Tournament"] : ["/", "Home"];

  const track = !player && match.seats[0].live_score != null && scene.later?.broadcast(match);

  if (!player && !scene.watching && match.mode === "challenge" && !wasRemoved(match, scene.meId)) {
    const why = seatsOpen(match)
      ? "Its seats are kept for others"
      : match.seats.length < match.capacity
        ? "This race has started"
        : "This race is full";
    toast(`${why}, so you're watching.`);
  }

  const element = h(
    "section",
    `race ${match.game} ${player ? "playing" : "watching"}`,
    h(
      "header",
      "bar",
      h("a", { class: "icon-button", href: backTo, "aria-label": backName }, icon("back")),
      h("h1", { tabindex: -1 }, gameTitle(match)),
      h("p", "scoreline", score, crowd?.lead ?? lead),
      h(
        "div",
        "bar-end",
        archived && matchTabs(match, signal),
        invite,
        scene.embedded,
        timer.clock,
        iconButton("menu", "Menu", () => openMenu(scene, match)),
      ),
    ),
    player && news.element,
    track && track.element,
    h(
      "div",
      "track",
      crowd?.strip,
      player ? h("div", "stage", player.element) : shared,
      panels.element,
    ),
    timer.countdown,
  );

  return {
    element,
    refused: player?.refused,
    settled: async () => void (await Promise.all([player?.settled(), sleep(LINGER_MS)])),
    update(now, pending) {
      const before = match;
      match = withLiveScores(now);
      announceRivals(before, match);
      if (track) track.update(match);
      const own = ownSeat(match);
      invite.hidden = !own || !hasFreeSeat(match);
      timer.update(match);
      news.update(match, pending);
      redraw(lead, standing(match), () => standing(match));
      redraw(score, own?.score, () => {
        pulse(score);
        return own ? [unseen("Your score: "), points(own.score)] : [icon("eye"), " Watching"];
      });
      if (own) player?.update(match, own, pending);
      else redraw(shared, { ...match, seats: 0, version: 0 }, () => game.shared(match));
      panels.update(
        match,
        match.seats.filter((seat) => seat !== own),
      );
    },
  };
}
