// The rounds of a tournament, as fields that a host can change.

import { gameTitle } from "../../games/catalog.js";
import { h, refill } from "../../lib/dom.js";
import { clockText } from "../../lib/format.js";
import { button, iconButton } from "../../ui/controls.js";
import { racedGames, usualRounds } from "../hosting.js";

const MAX_ROUNDS = 12;
const CLOCKS_S = [30, 60, 90, 120, 150, 180, 240, 360, 600, 900];

/**
 * @param {string} name @param {[value: string, text: string][]} options
 * @param {string} chosen @param {(value: string) => void} [choose]
 */
export function select(name, options, chosen, choose) {
  const element = h(
    "select",
    { "aria-label": name },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
  element.addEventListener("change", () => choose?.(element.value));
  return element;
}

/** The usual lengths, and one that was set through the API. @param {number[]} usual @param {number | null} [own] @returns {[string, string][]} */
export const lengthOptions = (usual, own) =>
  [...new Set(own == null ? usual : [...usual, own])]
    .sort((a, b) => a - b)
    .map((seconds) => [`${seconds}`, clockText(seconds * 1000)]);

/** @param {Wire.NewRound[]} first */
export function roundList(first) {
  const rounds = first.map(({ game, level, clock_s }) => ({ game, level, clock_s }));
  /** @type {[string, string][]} */
  const tables = racedGames().flatMap(({ id, levels }) =>
    levels.map(
      (level) =>
        /** @type {[string, string]} */ ([`${id} ${level}`, gameTitle({ game: id, level })]),
    ),
  );
  const element = h("div", "round-list");

  /** @param {(typeof rounds)[number]} round @param {number} index */
  const row = (round, index) =>
    h(
      "li",
      {},
      select(`Game of round ${index + 1}`, tables, `${round.game} ${round.level}`, (value) => {
        [round.game, round.level] = value.split(" ");
      }),
      select(
        `Clock of round ${index + 1}`,
        lengthOptions(CLOCKS_S, round.clock_s),
        `${round.clock_s}`,
        (value) => {
          round.clock_s = Number(value);
        },
      ),
      rounds.length > 1 &&
        iconButton("close", `Remove round ${index + 1}`, () => {
          rounds.splice(index, 1);
          draw();
        }),
    );

  function add() {
    const usual = usualRounds();
    const { game, level, clock_s } = usual[rounds.length % usual.length];
    rounds.push({ game, level, clock_s });
    draw();
  }

  function draw() {
    refill(
      element,
      h("ol", "steps", rounds.map(row)),
      rounds.length < MAX_ROUNDS && button("small", "Add a round", add),
    );
  }
  draw();
  return { element, rounds };
}
