// A replay as a row of states, so that any moment is a look-up. Everything in this module is pure.

import { withChanges } from "../../match/fold.js";

/**
 * `states[i]` is the match after `i` steps.
 * @param {Wire.Match} start @param {Wire.ReplayStep[]} steps @param {Wire.Match} end
 */
export function statesOf(start, steps, end) {
  const states = [start];
  for (const { change, move } of steps) {
    // A player who has won already leaves by the same move, and has not resigned.
    const resigned = move.type === "resign" && end.seats[change.seat].resigned;
    const whole = { ...change, ...(resigned && { resigned }) };
    states.push(withChanges(states[states.length - 1], [whole]));
  }
  return states;
}

/** Each is one player's game, and they had the same letters. @param {Wire.Match} a @param {Wire.Match} b */
export const comparable = (a, b) =>
  a.seed === b.seed &&
  a.game === b.game &&
  a.level === b.level &&
  a.seats.length === 1 &&
  b.seats.length === 1;

/** @param {Wire.Match} a @param {Wire.Match} b @returns {Wire.Match} */
export const seatedTogether = (a, b) => ({ ...a, seats: [a.seats[0], { ...b.seats[0], seat: 1 }] });

/** Two one-seat replays as one, each on its own clock. @param {Wire.Replay} a @param {Wire.Replay} b */
export function sideBySide(a, b) {
  const moved = b.steps.map((step) => ({ ...step, change: { ...step.change, seat: 1 } }));
  const steps = [...a.steps, ...moved].sort((one, other) => one.at_ms - other.at_ms);
  return { start: seatedTogether(a.start, b.start), steps };
}

/** How many steps had been made by this time. @param {Wire.ReplayStep[]} steps @param {number} ms */
export const stepsBy = (steps, ms) => steps.findLastIndex((step) => step.at_ms <= ms) + 1;

/** The seat's costliest misses, each with its step's index. @param {Wire.ReplayStep[]} steps @param {number} seat @param {number} count */
export function worstMisses(steps, seat, count) {
  const misses = steps.flatMap(({ missed, change }, index) =>
    missed && change.seat === seat ? [{ ...missed, index }] : [],
  );
  // A word that stays on offer is missed again and again, but is one miss.
  const seen = new Set();
  return misses
    .sort((a, b) => b.points - b.got - (a.points - a.got))
    .filter(({ words }) => !seen.has(`${words}`) && seen.add(`${words}`))
    .slice(0, count);
}
