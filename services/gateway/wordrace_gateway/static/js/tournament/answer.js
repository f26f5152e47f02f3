// After a round that had one best answer: what it was, and the best that anyone played.

import { tournaments } from "../club/api.js";
import { loadGame } from "../games/view.js";
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { isolated } from "../lib/format.js";

/** @param {Wire.Tournament} tournament @param {number} number */
async function read({ id, rounds }, number) {
  const game = await loadGame(rounds[number - 1].game);
  if (!game?.answer) return [];
  const { highlight } = await tournaments.round(id, number);
  if (!highlight) return [];
  const top = game.moveText(highlight.move, highlight.after);
  return [
    game.answer(await api.match(highlight.before.id)),
    h("p", {}, `Round ${number}'s top play was ${isolated(highlight.player.name)}'s ${top}.`),
  ];
}

/** It stays empty for any other game, or if it can't be fetched. @param {Wire.Tournament} tournament @param {number} number */
export function roundAnswer(tournament, number) {
  const element = h("div", "round-answer");
  read(tournament, number).then(
    (lines) => fill(element, ...lines),
    () => {},
  );
  return element;
}
