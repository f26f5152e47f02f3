// Unsaid's part of the rules page. A dagger marks what is ours.

import { h } from "../../lib/dom.js";
import { listText, points } from "../../lib/format.js";
import { bullets, handsTable, panel, table } from "../../ui/layout.js";
import { tables } from "./tables.js";

function panels() {
  const rules = tables();
  const { size, letters, letter_points: letterPoints, clean_sweep: sweep } = rules;
  const rare = [...new Set(Object.values(letterPoints))].map(
    (bonus) =>
      `${listText(Object.keys(letterPoints).filter((letter) => letterPoints[letter] === bonus))} each add ${bonus}.`,
  );
  return [
    panel(
      "The board",
      bullets(
        `Drop each letter into one of ${size} columns, ${size} high. You see the next ${rules.queue} coming.`,
        `A word is ${rules.lengths[0].length} or more tiles, left to right or top to bottom. It clears, and the tiles above fall.`,
        `A word of up to ${rules.familiar_length} letters must be a familiar one†, and a word inside a longer one doesn't count†.`,
        `You can hold a letter for later ${rules.holds} times in a game, one at a time†. Dropping it is free.`,
        "The game ends when the board is full, or the letters run out†.",
      ),
    ),
    panel(
      "Points",
      table(
        ["Letters", "Points†"],
        rules.lengths.map((row) => [row.length, points(row.points)]),
      ),
      bullets(
        `${rare.join(" ")} A word across the whole row is then worth ×${rules.full_row_multiplier}.`,
        "Words that clear together make a step. It scores their points × how many they are × the chain × any bonus hand†.",
        `The chain starts at 1 and rises with each step that a drop sets off: ${listText(rules.chains.map(({ chain, name }) => `${chain} is ${name}`))}†.`,
        `Empty a board of ${sweep.tiles} tiles or more for a Clean Sweep: the whole drop is worth ×${sweep.multiplier}.`,
        "A word that has scored before is a repeat, and scores nothing. Any other is fresh.",
      ),
    ),
    panel(
      "Bonus hands",
      h(
        "p",
        {},
        `Your streak is your fresh words of ${rules.streak_length} letters or more, in order. A step gets only its best hand†.`,
      ),
      handsTable(rules.hands),
    ),
    panel(
      "Levels and modes",
      table(
        ["Level", "Letters† and repeats†", "Daily hints"],
        rules.levels.map((level) => [level.name, level.description, level.hints.daily]),
      ),
      bullets(
        `A race has ${letters.challenge} letters† and no hints†.`,
        `The Daily has ${letters.daily} letters†, the same for everyone, once a day on each level. It stays open for an hour after midnight†.`,
        `Endless has ${rules.levels[0].hints.endless} hints, and goes on until the board fills or ${points(letters.endless)} letters† have fallen. Its score counts when it ends.`,
      ),
    ),
    panel(
      "Word of the day",
      h(
        "p",
        {},
        "Spell it in a Daily or in Endless for a bonus, once a day on each level. Shorter words inside it wait, with a dashed edge, while you build it†.",
      ),
      table(
        ["Days in a row", "Across†", "Down†"],
        rules.word_of_the_day.map((row) => [row.streak_day, points(row.across), points(row.down)]),
      ),
    ),
  ];
}

/** @type {import("../types.js").Rules} */
export default { panels, ties: "goes to the quicker player", published: true };
