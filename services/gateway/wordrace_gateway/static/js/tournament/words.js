// What a tournament's state means for one viewer, in words. Everything in this module is pure.

import { isolated, listText, momentText, ordinal, plural, points } from "../lib/format.js";
import { placesInRound, roundsEnded } from "./ranks.js";

/** @typedef {{hosting: boolean, ownMatch: Wire.Match | null}} Viewer `ownMatch` is their round, once it is over */
/** @typedef {[title: string, text: string]} Words */

const MAX_NAMES = 3;

/** @type {Record<string, string>} */
const CANCELLED = {
  host: "A host called it off before it began.",
  too_few_players: "Fewer than two players had joined when it was due to start.",
  abandoned: "No host started it in time.",
  skipped: "Another of the club's tournaments was under way when it was due to start.",
};
/** @type {Record<string, string>} */
const CUT_SHORT = {
  host: "A host ended it",
  too_few_players: "Too few players were left to go on",
  abandoned: "No host started the next round, so it ended",
};

/** @param {Wire.Tournament} tournament */
export const ownStanding = ({ standings, you }) => standings.find(({ entrant }) => entrant === you);

/** A round is still to start. @param {Wire.Tournament} tournament */
export const hasMore = ({ round, rounds, ended_at: endedAt }) => !endedAt && round < rounds.length;

/** A few names, and how many more there are. @param {Wire.Standing[]} standings */
export function namesText(standings) {
  const names = standings.map(({ player }) => isolated(player.name));
  if (names.length <= MAX_NAMES) return listText(names);
  return listText([...names.slice(0, MAX_NAMES - 1), `${names.length - MAX_NAMES + 1} others`]);
}

/** The viewer's part in the latest round to have ended. @param {Wire.Tournament} tournament */
export function lastResult(tournament) {
  const results = placesInRound(tournament, roundsEnded(tournament) - 1);
  const own = results.find(({ standing }) => standing.entrant === tournament.you);
  const shared = results.filter(({ place }) => place === own?.place).length > 1;
  return (
    own && { ...own, placeText: own.place && `${shared ? "Joint " : ""}${ordinal(own.place)}` }
  );
}

/** @param {Wire.Tournament} tournament @param {Viewer} viewer @returns {Words} */
function waiting(tournament, { hosting }) {
  const { starts_at: startsAt, repeat } = tournament;
  const own = ownStanding(tournament);
  const start = startsAt
    ? `It starts by itself on ${momentText(startsAt)}${repeat ? `, and repeats ${repeat}` : ""}.`
    : hosting
      ? "Start when everyone is here."
      : "The host will start round 1.";
  if (own && !own.away) return ["You're in!", start];
  return [startsAt ? "Coming up" : "The lobby is open", start];
}

/** @param {Wire.Tournament} tournament @param {Viewer} viewer @returns {Words} */
function playing(tournament, { ownMatch }) {
  const { round, rounds } = tournament;
  const own = ownStanding(tournament);
  const more = hasMore(tournament);
  const isOn = `Round ${round} of ${rounds.length} is on`;
  if (own?.in_round) {
    const seat = ownMatch?.seats[0];
    if (ownMatch?.cancel_reason === "voided")
      return ["Your round was voided", "It earns no points."];
    if (!seat) return [isOn, ""];
    if (ownMatch.status === "cancelled")
      return [
        "You're sitting this round out",
        `You made no move, so it earns no points.${more && !own.away ? " You're in the next." : ""}`,
      ];
    if (seat.score == null) return ["You finished with no score", "That earns no points."];
    if (seat.resigned) return ["You resigned", `Your score of ${points(seat.score)} still counts.`];
    return [`You finished with ${points(seat.score)}`, "Points are given when the round ends."];
  }
  if (!more) return [isOn, "It's the last, so it's too late to join. You can watch."];
  if (own?.away) return ["You're sitting out", `Come back to play from round ${round + 1}.`];
  if (own) return [`You play from round ${round + 1}`, `Round ${round} had already started.`];
  return [isOn, `Anyone who joins now plays from round ${round + 1}.`];
}

/** @param {Wire.Tournament} tournament @returns {Words} */
function between(tournament) {
  const { round, match_id: matchId } = tournament;
  const result = lastResult(tournament);
  if (!result) {
    const winners = placesInRound(tournament, round - 1).filter(({ place }) => place === 1);
    const names = namesText(winners.map(({ standing }) => standing));
    const verdict = winners.length > 1 ? "tied for first" : "won it";
    return [`Round ${round} is over`, winners.length ? `${names} ${verdict}.` : "Nobody scored."];
  }
  const away = result.standing.away ? "You're out of the next rounds until you come back." : "";
  if (result.placeText) return [`${result.placeText} in round ${round}`, away];
  if (away) return ["You're sitting out", away];
  if (matchId) return [`No score in round ${round}`, "You're still in for the next."];
  return [`You play from round ${round + 1}`, ""];
}

/** @param {Wire.Tournament} tournament @returns {Words} */
function finished(tournament) {
  const { standings, round, rounds, end_reason: reason } = tournament;
  const own = ownStanding(tournament);
  const winners = standings.filter((each) => each.rank === 1 && each.points > 0);
  const cause = round < rounds.length && (CUT_SHORT[reason ?? ""] ?? "It ended");
  const early = cause ? `${cause} after ${plural(round, "round")} of ${rounds.length}.` : "";
  const won = winners.length
    ? `${namesText(winners)} ${winners.length > 1 ? "share first place" : "wins"}`
    : "Nobody scored";
  if (own && winners.includes(own))
    return [winners.length > 1 ? "You share first place!" : "You win!", early];
  if (!own?.points) return [won, early];
  const joint = standings.filter(({ rank }) => rank === own.rank).length > 1 ? "joint " : "";
  return [
    `You finished ${joint}${ordinal(own.rank)} of ${standings.length}`,
    `${won}. ${early}`.trim(),
  ];
}

/** @param {Wire.Tournament} tournament @param {Viewer} viewer @returns {Words} */
export function situation(tournament, viewer) {
  /** @returns {Words} */
  const cancelled = () => ["This tournament is off", CANCELLED[tournament.end_reason ?? ""] ?? ""];
  return { waiting, playing, between, finished, cancelled }[tournament.status](tournament, viewer);
}

/** Who the running round is waiting for. @param {Wire.Tournament} tournament */
export function stillPlaying({ standings }) {
  const busy = standings.filter((each) => each.in_round && !each.finished);
  return busy.length
    ? `${namesText(busy)} ${busy.length > 1 ? "are" : "is"} still playing`
    : "Everyone has finished";
}
