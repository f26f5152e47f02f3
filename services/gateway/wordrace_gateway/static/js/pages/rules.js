import { gameOptions, playableGames } from "../games/catalog.js";
import { loadModule } from "../games/shipped.js";
import { loadGame } from "../games/view.js";
import { h } from "../lib/dom.js";
import { listText } from "../lib/format.js";
import { loadRules, ruleTables } from "../lib/rules.js";
import { tabs } from "../ui/controls.js";
import { bullets, pageHead, panel } from "../ui/layout.js";
import { lookUpPanel } from "./rules/look-up.js";

/** @typedef {import("../games/catalog.js").Listing & {rules: import("../games/types.js").Rules | null}} Topic */

/** One line on how ties are settled, or none if no game says. @param {Topic[]} games */
function tieLines(games) {
  const sentences = games
    .filter(({ rules }) => rules?.ties)
    .map(({ title, rules }, index) => `In ${title} ${index ? "it" : "a tie"} ${rules?.ties}.`);
  return sentences.length ? [sentences.join(" ")] : [];
}

/** @param {Topic[]} games */
const raceRules = (games) => [
  panel(
    "Races†",
    bullets(
      "Every seat gets the same letters or cards, and plays its own game. The highest score wins.",
      ...tieLines(games),
      ruleTables().rules > 1
        ? "Resigning ranks you below everyone who stays, or who resigns later. Once every rival has resigned, the last player has won."
        : "Resigning ranks you below everyone who stays.",
      "A live race starts for everyone at once. In an anytime race, whoever comes later races the others' ghosts.",
      "Losing your connection forfeits nothing, but the clock keeps running.",
      "Only quick matches are rated. Dailies, Endless and live races on the standard clock count for the leaderboards.",
    ),
  ),
  ruleTables().rules > 2 &&
    panel(
      "Ratings†",
      bullets(
        "A rating is provisional, and has a question mark, until five races against at least three rivals.",
        "Two players have at most two rated races a day on one game and level. More move no rating.",
        "If a provisional player forfeits, they lose points and the winner gains none. It counts as a race for neither.",
      ),
    ),
  panel(
    "Fair play†",
    bullets(
      "A rival's letter is face down until everyone has been shown it.",
      "In rated and anytime races you see a rival's board as it was when they had used as many letters as you.",
      "A match shows the fingerprint of its seed from the start, and the seed itself at the end, so anyone can check its record.",
      "Nothing stops a patient player from scouting a Daily under another name, or from asking a solver.",
    ),
    h(
      "p",
      {},
      "Play your own moves, and register a program as a bot. A game whose moves are both too quick and too good for a person is held off the leaderboards until a moderator has looked, and its player is told. Speed alone never does that, and nor does a high score. To report a player, a name or a club, use the small flag or the Report link where you see it.",
    ),
  ),
];

/** A game with no rules of its own shows the lines that its lobby does. @param {Topic} game */
async function gameRules({ id, rules }) {
  if (rules) return rules.panels();
  return panel("How to play", bullets(...((await loadGame(id))?.howToPlay() ?? [])));
}

/** Whose rules these are. @param {Topic[]} games */
function credit(games) {
  const titles = games.filter(({ rules }) => rules?.published).map(({ title }) => title);
  const both = titles.length === 2 && games.length === 2;
  const subject = `${both ? "Both games" : listText(titles)} ${titles.length > 1 ? "follow" : "follows"}`;
  return [
    titles.length > 0 &&
      `${subject} rules published by other makers, with whom Wordrace has no tie. `,
    "A † marks a number or a reading that is ours.",
  ];
}

/** @type {import("../lib/router.js").Page} */
export default async function rulesPage({ query }) {
  await loadRules();
  const games = await Promise.all(
    playableGames().map(async (game) => ({ ...game, rules: await loadModule(game.id, "rules") })),
  );
  const options = [...gameOptions(games), ["races", "Races"]];
  const [topic] = options.find(([id]) => id === query.get("topic")) ?? options[0];
  const game = games.find(({ id }) => id === topic);
  return h(
    "div",
    "stack narrow rules",
    pageHead(
      "Rules",
      tabs(
        "Topic",
        options.map(([id, text]) => [`/rules?topic=${id}`, text, id === topic]),
      ),
    ),
    game ? [lookUpPanel(), await gameRules(game)].flat() : raceRules(games),
    h("p", "quiet", credit(games)),
  );
}
