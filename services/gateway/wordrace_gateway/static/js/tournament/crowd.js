// What a player sees of the others while their own board fills the phone.

import { gameTitle } from "../games/catalog.js";
import { announce, toast } from "../lib/announce.js";
import { h, redraw } from "../lib/dom.js";
import { ordinal, points } from "../lib/format.js";
import { every, msUntil } from "../lib/time.js";
import { playerName } from "../ui/players.js";
import { liveOrder, scoresAreLive } from "./ranks.js";
import { lastResult, ownStanding } from "./words.js";

const TICK_MS = 250;
const WARN_FROM_S = 15;
const NEIGHBOURS = 3;

/** The player, with those just above and below. A leader gets the next two. @param {Wire.Tournament} tournament */
function neighbours(tournament) {
  const order = liveOrder(tournament);
  const place = order.findIndex(({ standing }) => standing.entrant === tournament.you);
  const from = Math.max(0, Math.min(place - 1, order.length - NEIGHBOURS));
  return order
    .slice(from, from + NEIGHBOURS)
    .map(({ standing: { player, entrant }, rank, score }) => ({
      player,
      rank,
      score,
      own: entrant === tournament.you,
    }));
}

/** @param {ReturnType<typeof neighbours>[number]} racer */
const neighbour = ({ player, rank, score, own }) =>
  h(
    "li",
    own ? "own" : "",
    h("b", "place", rank),
    own ? h("span", "name", "You") : playerName(player),
    h("span", "number", points(score)),
  );

/** @param {Wire.Tournament} tournament */
function leadText(tournament) {
  const order = liveOrder(tournament);
  const own = order.find(({ standing }) => standing.entrant === tournament.you);
  const round = `Round ${tournament.round}/${tournament.rounds.length}`;
  if (!scoresAreLive(tournament))
    return `${round} · ${order.filter(({ standing }) => standing.finished).length} of ${order.length} done`;
  return own && order[0].score ? `${round} · ${ordinal(own.rank)} of ${order.length}` : round;
}

/** After a short break, the countdown is the player's only sight of the round before. @param {Wire.Tournament} tournament */
function introduction(tournament) {
  const { round, rounds } = tournament;
  const result = round > 1 && lastResult(tournament);
  const before =
    result &&
    result.placeText &&
    `${result.placeText} in round ${round - 1}: +${result.points}, for ${points(result.standing.points)} in all`;
  return [`Round ${round} of ${rounds.length}: ${gameTitle(rounds[round - 1])}`, before];
}

/** @param {Wire.Tournament} tournament */
function calloutText(tournament) {
  const { starts_at: startsAt, first_move_by: moveBy } = tournament.rounds[tournament.round - 1];
  if (startsAt && msUntil(startsAt) > 0) return introduction(tournament);
  const leftS = moveBy && !ownStanding(tournament)?.played ? Math.ceil(msUntil(moveBy) / 1000) : 0;
  return leftS > 0 && leftS <= WARN_FROM_S
    ? [`Move within ${leftS} s, or you sit this round out`]
    : [];
}

/** @param {Wire.Tournament} tournament in a round that the viewer plays @param {AbortSignal} signal */
export function crowdStrip(tournament, signal) {
  const lead = h("span", "lead");
  const near = h("ol", { class: "neighbours", "aria-label": "Your place in this round" });
  const callout = h("p", "round-callout");
  const deadlineOf = () => tournament.rounds[tournament.round - 1].deadline;

  function tick() {
    const [first, second] = calloutText(tournament);
    redraw(callout, [first, second], () => {
      if (first && !callout.textContent) announce(first);
      return [first && h("b", {}, first), second && h("span", {}, second)];
    });
  }

  /** @param {Wire.Tournament} now */
  function update(now) {
    const was = deadlineOf();
    tournament = now;
    if (deadlineOf() !== was) toast("The host has cut this round short.");
    redraw(lead, leadText(now), () => leadText(now));
    const racers = scoresAreLive(now) ? neighbours(now) : [];
    redraw(near, racers, () => racers.map(neighbour));
    tick();
  }
  every(TICK_MS, signal, tick);
  update(tournament);
  return { lead, strip: h("div", "around", near, callout), update };
}
