// The card at the top of a tournament: where the viewer stands, what comes next, and what they can do.

import { invitePanel } from "../club/invite.js";
import { gameTitle } from "../games/catalog.js";
import { announce } from "../lib/announce.js";
import { h, redraw } from "../lib/dom.js";
import { clockText, momentText, ordinal, plural, points, roughly } from "../lib/format.js";
import { sound } from "../lib/sound.js";
import { every, msUntil } from "../lib/time.js";
import { figure } from "../ui/players.js";
import { roundAnswer } from "./answer.js";
import { hostActions } from "./host-actions.js";
import { playerActions } from "./player-actions.js";
import { hasMore, lastResult, ownStanding, situation, stillPlaying } from "./words.js";

/** @import { Viewer } from "./words.js" */

const TICK_MS = 250;
const HOUR_MS = 3_600_000;
// A tournament waits two hours for its host. Players are told so once ten minutes have gone.
const HOST_MISSED_MS = 110 * 60_000;

/** What the tournament is waiting for. @param {Wire.Tournament} tournament @param {boolean} hosting */
function nextText(tournament, hosting) {
  const { status, round, rounds, next_round_at: nextAt, expires_at: expiresAt } = tournament;
  if (status === "playing") {
    const { deadline, clock_s: clockS } = rounds[round - 1];
    const leftMs = Math.min(msUntil(deadline ?? ""), clockS * 1000);
    return `${stillPlaying(tournament)}. ${clockText(leftMs)} left.`;
  }
  if (!hasMore(tournament)) return "";
  if (nextAt) {
    const ms = msUntil(nextAt);
    if (ms <= 0) return `Round ${round + 1} is starting.`;
    return `Round ${round + 1} starts in ${ms < HOUR_MS ? clockText(ms) : roughly(ms)}.`;
  }
  if (status === "waiting" || hosting) return "";
  const missed = expiresAt && msUntil(expiresAt) < HOST_MISSED_MS;
  const ending = missed
    ? ` If no host does, it ends in ${roughly(msUntil(expiresAt))} with the rounds that it has.`
    : "";
  return `The host will start round ${round + 1}.${ending}`;
}

/** @param {Wire.Tournament} tournament @returns {[string, string][]} */
function figuresOf(tournament) {
  const result = ["between", "finished"].includes(tournament.status) && lastResult(tournament);
  if (!result || !result.standing.points) return [];
  const { standing, score, points: earned, placeText } = result;
  /** @type {[string, string]} */
  const total = ["Total", points(standing.points)];
  if (tournament.status === "finished")
    return [
      [`Round ${tournament.round}`, placeText || "–"],
      ["Points", `+${earned}`],
      total,
      ["First places", `${standing.rounds_won}`],
    ];
  return [
    ["Score", points(score)],
    ["Points", `+${earned}`],
    total,
    ["Overall", ordinal(standing.rank)],
  ];
}

/** @param {Wire.Tournament} tournament */
function roundChips({ rounds, round, status }) {
  const current = status === "playing" ? round - 1 : status === "between" ? round : -1;
  return rounds.map((each, index) =>
    h(
      "li",
      { class: each.game, "aria-current": index === current ? "step" : null },
      h("b", {}, index + 1),
      gameTitle(each),
      h("span", "quiet", clockText(each.clock_s * 1000)),
    ),
  );
}

/** @param {Wire.Tournament} tournament */
const termsOf = ({ standings, rounds, ended_at: endedAt }) =>
  [
    plural(standings.length, "player"),
    plural(rounds.length, "round"),
    endedAt && momentText(endedAt),
  ].filter(Boolean);

/**
 * Each part is drawn apart from the rest, so that a button outlives the frames that arrive during a tap.
 * @param {import("../club/follow.js").Room} room @param {AbortSignal} signal
 * @param {import("./player-actions.js").Means} means
 */
export function card(room, signal, means) {
  const title = h("h2", { tabindex: -1 });
  const text = h("p");
  const terms = h("p", "terms");
  const figures = h("dl", "figures");
  const answer = h("div", "round-answer");
  const next = h("p", "next-up");
  const invite = h("div");
  const asPlayer = playerActions(room, means);
  const asHost = hostActions(room);
  const plan = h("ol", { class: "plan", "aria-label": "Rounds" });
  const element = h(
    "section",
    {},
    h("header", "banner", title, text, terms),
    h(
      "div",
      "stack",
      figures,
      answer,
      next,
      invite,
      asHost.lead,
      asPlayer.element,
      asHost.element,
      plan,
      asPlayer.footer,
    ),
  );
  let tick = () => {};
  every(TICK_MS, signal, () => tick());

  return {
    element,
    focus: () => title.focus({ preventScroll: true }),
    /** @param {Wire.Tournament} tournament @param {Viewer} viewer */
    update(tournament, viewer) {
      const { status, round, rounds } = tournament;
      const own = ownStanding(tournament);
      const won = status === "finished" && own?.rank === 1 && own.points > 0;
      const [headline, sentence] = situation(tournament, viewer);
      const { game } = rounds[status === "between" ? round : Math.max(0, round - 1)];
      element.className = `sheet ${game} ${won ? "won" : ""}`;
      redraw(title, headline, () => {
        if (title.textContent) announce(`${headline}. ${sentence}`);
        if (title.textContent && won) sound("win");
        return headline;
      });
      redraw(text, sentence, () => sentence || null);
      redraw(terms, termsOf(tournament), () =>
        termsOf(tournament).map((term) => h("span", {}, term)),
      );
      const numbers = figuresOf(tournament);
      redraw(figures, numbers, () => numbers.map(([name, value]) => figure(name, value)));
      const played = ["between", "finished"].includes(status) && own?.rounds[round - 1] && round;
      redraw(answer, played, () => (played ? roundAnswer(tournament, round) : null));
      const inviting = viewer.hosting && status === "waiting";
      redraw(
        invite,
        [inviting, room.club.code, room.club.name, room.club.closed],
        () => inviting && invitePanel(room.club),
      );
      plan.hidden = status === "finished";
      redraw(plan, [round, status], () => roundChips(tournament));
      asPlayer.update(tournament);
      asHost.update(tournament);
      tick = () => {
        const words = nextText(tournament, viewer.hosting);
        redraw(next, words, () => words || null);
      };
      tick();
    },
  };
}
