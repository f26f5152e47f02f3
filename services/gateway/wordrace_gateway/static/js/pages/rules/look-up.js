// Says whether a word counts in each game.

import { titleOf } from "../../games/catalog.js";
import { api } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { oneFieldForm } from "../../ui/forms.js";
import { icon } from "../../ui/icons.js";
import { panel } from "../../ui/layout.js";

/** @param {string} word @param {string} game @param {Wire.WordVerdict} verdict */
const verdictLine = (word, game, { counts, reason }) =>
  h(
    "p",
    {},
    icon(counts ? "check" : "close"),
    " ",
    h("b", { translate: "no" }, word),
    counts ? ` counts in ${titleOf(game)}.` : ` doesn't count in ${titleOf(game)}. ${reason}`,
  );

export function lookUpPanel() {
  const answer = h("div", { class: "stack verdicts", role: "status" });
  const form = oneFieldForm({ name: "Word", action: "Look it up" }, async (typed) => {
    fill(answer);
    const { word, games } = await api.word(typed);
    fill(
      answer,
      Object.entries(games).map(([game, verdict]) => verdictLine(word, game, verdict)),
    );
  });
  return panel(
    "Look a word up",
    form,
    answer,
    h(
      "p",
      "quiet",
      "British and American spellings both count. Names and abbreviations don't. " +
        "A game or a day that began under earlier rules keeps their words.",
    ),
  );
}
