// What the cards on the rail would score. Only the server has the word list, so it is asked.

import { Problem } from "../../lib/api.js";
import { sleep } from "../../lib/time.js";

const RETRY_MS = 1000;
const MAX_REMEMBERED = 500;

/**
 * One question is out at a time, so fast typing asks only about where it has got to.
 * @param {(cards: number[]) => Promise<Wire.Readout>} ask
 * @param {() => void} onAnswer the caller should look again
 * @param {AbortSignal} signal
 */
export function createReader(ask, onAnswer, signal) {
  /** @type {Map<string, Wire.Readout | null>} */
  const answers = new Map();
  let asking = false;

  /** @param {string} key @param {number[]} cards */
  async function fetchAnswer(key, cards) {
    asking = true;
    if (answers.size >= MAX_REMEMBERED) answers.clear();
    try {
      answers.set(key, await ask(cards));
    } catch (problem) {
      if (problem instanceof Problem && problem.passing) await sleep(RETRY_MS);
      else answers.set(key, null);
    }
    asking = false;
    if (!signal.aborted) onAnswer();
  }

  /** The answer, if it has come. A hint changes every score. @param {number[]} cards @param {number} hintsTaken */
  return (cards, hintsTaken) => {
    const key = `${cards}:${hintsTaken}`;
    if (!answers.has(key) && !asking) fetchAnswer(key, [...cards]);
    return answers.get(key) ?? null;
  };
}

/** Knows only these plays. @param {Wire.ScoredPlay[]} plays @returns {ReturnType<typeof createReader>} */
export const scriptedReader = (plays) => (cards) => {
  const play = plays.find((each) => `${each.cards}` === `${cards}`);
  return play ? { ...play, valid: true } : null;
};
