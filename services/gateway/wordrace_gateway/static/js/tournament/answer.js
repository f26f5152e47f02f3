// After a round that had one best answer: what it was, and the best that anyone played.

import { tournaments } from "../club/api.js";
import { loadGame } from "../games/view.js";
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { isolated } from "../lib/format.js";

/** @param {Wire.Tournament} tournament @param {number} number @param {Wire.RoundReport} [report] */
async function read({ id, rounds }, number, report) {
  const game = await loadGame(rounds[number - 1].game);
  if (!game?.answer) return [];
  const { highlight, results } = report ?? (await tournaments.round(id, number));
  if (!results.length) return [];
  const answer = game.answer(await api.match(results[0].match_id));
  if (!highlight) return [answer];
  const top = `${isolated(highlight.player.name)}'s ${game.moveText(highlight.move, highlight.after)}`;
  const tied = results.filter(({ place }) => place === 1).length > 1;
  const text = tied ? `${top} tied for first.` : `Round ${number}'s top play was ${top}.`;
  return [answer, h("p", {}, text)];
}

/**
 * It stays empty for any other game, or if it can't be fetched.
 * @param {Wire.Tournament} tournament @param {number} number
 * @param {Wire.RoundReport} [report] the round's, if the caller has it already
 */
export function roundAnswer(tournament, number, report) {
  const element = h("div", "round-answer");
  read(tournament, number, report).then(
    (lines) => fill(element, ...lines),
    () => {},
  );
  return element;
}
