// Orders that the client works out from a tournament. Everything in this module is pure.

/** @typedef {{standing: Wire.Standing, rank: number, score: number | null}} Racer */
/** @typedef {{standing: Wire.Standing, place: number | null, score: number | null, points: number}} Placed */

/**
 * Best first. Those who compare equal keep their order and share a rank, as in 1, 2, 2, 4.
 * @template Row @param {Row[]} rows @param {(a: Row, b: Row) => number} compare
 * @returns {(Row & {rank: number})[]}
 */
function ranked(rows, compare) {
  let rank = 0;
  return rows.toSorted(compare).map((row, index, sorted) => {
    if (!index || compare(sorted[index - 1], row)) rank = index + 1;
    return { ...row, rank };
  });
}

/** @param {{score: number | null}} a @param {{score: number | null}} b */
const byScore = (a, b) => (b.score ?? -1) - (a.score ?? -1);

/** The running round's game shows its scores as they are made. @param {Wire.Tournament} tournament */
export const scoresAreLive = ({ status, standings }) =>
  status === "playing" && standings.some((each) => each.in_round && each.live_score != null);

/** Those in the running round, by their score in it. @param {Wire.Tournament} tournament @returns {Racer[]} */
export function liveOrder({ standings }) {
  const racers = standings
    .filter((standing) => standing.in_round)
    .map((standing) => ({ standing, score: standing.live_score ?? null }));
  return ranked(racers, byScore);
}

/**
 * Everyone, by their score in a round that has ended. Those with no score come last, with no place.
 * @param {Wire.Tournament} tournament @param {number} index from 0 @returns {Placed[]}
 */
export function placesInRound({ standings }, index) {
  const results = standings.map((standing) => {
    const { score = null, points = 0 } = standing.rounds[index] ?? {};
    return { standing, score, points };
  });
  return ranked(results, byScore).map(({ rank, ...result }) => ({
    ...result,
    place: result.score === null ? null : rank,
  }));
}

/** How many rounds have ended. @param {Wire.Tournament} tournament */
export const roundsEnded = ({ status, round }) => (status === "playing" ? round - 1 : round);

/**
 * The standings as they were before the latest round to have ended.
 * @param {Wire.Tournament} tournament @returns {Wire.Standing[]}
 */
export function tableBefore(tournament) {
  const last = roundsEnded(tournament) - 1;
  const places = placesInRound(tournament, last);
  const earlier = places.map(({ standing, place, points }) => ({
    ...standing,
    points: standing.points - points,
    rounds_won: standing.rounds_won - (place === 1 ? 1 : 0),
    rounds: standing.rounds.slice(0, Math.max(0, last)),
  }));
  earlier.sort((a, b) => a.entrant - b.entrant);
  return ranked(earlier, (a, b) => b.points - a.points || b.rounds_won - a.rounds_won);
}
