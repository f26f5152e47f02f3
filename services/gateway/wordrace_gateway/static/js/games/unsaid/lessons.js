// Unsaid's walk-through. The tests check each lesson's answer against the real rules.

import { afterStep } from "./position.js";
import { tables } from "./tables.js";

/** @param {string} word @param {"across" | "down"} direction @param {number} column @param {number} row @param {number} chain @param {string} [handId] @returns {Wire.Step} */
function step(word, direction, column, row, chain, handId) {
  const points = tables().lengths.find((each) => each.length === word.length)?.points ?? 0;
  const multiplier = tables().hands.find((hand) => hand.id === handId)?.multiplier ?? 1;
  const words = [{ word, direction, column, row, points, repeat: false }];
  return { words, chain, combo: null, hand: handId ?? null, points: points * chain * multiplier };
}

/** @param {string} board columns from the bottom up, between commas @param {string} letters @param {string[]} said */
const position = (board, letters, said) => ({
  columns: board.split(","),
  current: letters[0],
  queue: letters.slice(1, 4),
  letters_left: letters.length,
  held: null,
  holds: tables().holds,
  hints: 0,
  hint: null,
  said,
  last: null,
});

/** @param {ReturnType<typeof position>} before @param {number} column @param {Wire.Step[]} steps */
function dropOf(before, column, steps) {
  const landed = before.columns.map((text, index) => [
    ...text,
    ...(index === column ? before.current : ""),
  ]);
  const points = steps.reduce((sum, each) => sum + each.points, 0);
  const said = [...before.said, ...steps.map((each) => each.words[0].word)];
  const board = steps.reduce(afterStep, landed).map((tiles) => tiles.join(""));
  const last = { steps, clean_sweep: false, word_of_the_day: 0, points };
  return {
    before: { ...before, hint: column },
    move: { type: /** @type {const} */ ("drop"), column },
    after: {
      ...position(`${board}`, before.queue, said),
      score: points,
      last,
      last_column: column,
      last_letter: before.current,
    },
  };
}

/** @type {import("../types.js").Lessons} */
const lessons = () => [
  {
    ask: "Letters come one at a time. Tap column 4, under the arrow, to drop the T and spell CAT.",
    ...dropOf(position(",C,A,,,,", "TERS", []), 3, [step("CAT", "across", 1, 0, 1)]),
    praise:
      "A word clears and scores. Longer ones score far more, but each word scores only once in a game.",
  },
  {
    ask: "Words read downwards too. Drop the D in column 3 to spell DOG.",
    ...dropOf(position(",,GO,,,,", "DERS", ["CAT"]), 2, [step("DOG", "down", 2, 2, 1)]),
    praise: "Down words read from the top, so build them last letter first.",
  },
  {
    ask: "When a word clears, the tiles above it fall. Drop the P in column 5 and watch.",
    ...dropOf(position("F,I,CS,UH,,,", "PERS", ["CAT", "DOG"]), 4, [
      step("CUP", "across", 2, 0, 1),
      step("FISH", "across", 0, 0, 2),
    ]),
    praise: "That's a chain: the second step counts double, the third triple, and so on.",
  },
  {
    ask: "No use for this Q? Tap Hold to put it aside until you want it.",
    before: position(",D,I,,H,,", "QSER", ["CAT", "DOG", "CUP", "FISH"]),
    move: { type: "hold" },
    after: {
      ...position(",D,I,,H,,", "SER", ["CAT", "DOG", "CUP", "FISH"]),
      held: "Q",
      holds: tables().holds - 1,
    },
    praise: `You get ${tables().holds} holds in a game. Tap the held letter, then a column, to use it.`,
  },
  {
    ask: "Longer words build a streak toward bonus hands. Your last was FISH: rhyme with it in column 4.",
    ...dropOf(position(",D,I,,H,,", "SERT", ["CAT", "DOG", "CUP", "FISH"]), 3, [
      step("DISH", "across", 1, 0, 1, "rhyme_time"),
    ]),
    praise: "A bonus hand! The streak line shows which are in reach. You're ready to race.",
  },
];

export default lessons;
