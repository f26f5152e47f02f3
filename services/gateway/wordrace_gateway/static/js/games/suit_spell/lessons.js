// Suit Spell's walk-through. The tests check each lesson's answer against the real rules.

import { tables } from "./tables.js";

const DEAL = ["3HT", "7SS", "9HA", "2HP", "JHN", "KHE", "5HL"].map((text) => ({
  card: text.slice(0, 2),
  letter: text[2],
}));

/** @param {string} word @param {string} hand @returns {Wire.ScoredPlay} */
function play(word, hand) {
  const cards = [...word].map((letter) => DEAL.findIndex((card) => card.letter === letter));
  return {
    cards,
    word,
    hand,
    score: word.length * (tables().hands.find((each) => each.id === hand)?.multiplier ?? 1),
  };
}

/** @param {Wire.ScoredPlay[]} earlier @param {Wire.ScoredPlay} next */
function playOf(earlier, next) {
  /** @param {Wire.ScoredPlay[]} plays */
  const seat = (plays) => ({
    plays,
    plays_left: tables().plays - plays.length,
    score: plays.at(-1)?.score ?? null,
  });
  return {
    match: { deal: DEAL },
    before: seat(earlier),
    move: { type: /** @type {const} */ ("play"), cards: next.cards },
    after: seat([...earlier, next]),
  };
}

/** @type {import("../types.js").Lessons} */
export default function lessons() {
  const [long, flush] = [play("PLANETS", "high_card"), play("PLANET", "flush")];
  return [
    {
      ask: "Each card has a letter. Tap or type the cards to spell PLANETS, then press Play.",
      ...playOf([], long),
      praise: `A play scores its length times its poker hand. That was no hand at all, so only ${long.score}.`,
    },
    {
      ask: "The S is a spade, and the rest are hearts. Leave it out, and play PLANET.",
      ...playOf([long], flush),
      praise: `A flush, for ${flush.score}! The best of your ${tables().plays} plays counts. You're ready.`,
    },
  ];
}
