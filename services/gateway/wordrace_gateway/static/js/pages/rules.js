import { gameOptions } from "../games/catalog.js";
import { suitSpellRules } from "../games/suit_spell/rules.js";
import { unsaidRules } from "../games/unsaid/rules.js";
import { h } from "../lib/dom.js";
import { loadRules } from "../lib/rules.js";
import { tabs } from "../ui/controls.js";
import { bullets, pageHead, panel } from "../ui/layout.js";

const raceRules = () => [
  panel(
    "Races†",
    bullets(
      "Every seat gets the same letters or cards, and plays its own game. The highest score wins.",
      "In Unsaid a tie goes to the quicker player. In Suit Spell it is shared.",
      "A live race starts for everyone at once. In an anytime race, whoever comes later races the others' ghosts.",
      "Losing your connection forfeits nothing, but the clock keeps running.",
      "Only quick matches are rated. Dailies, Endless and live races on the standard clock count for the leaderboards.",
    ),
  ),
  panel(
    "Fair play†",
    bullets(
      "A rival's letter is face down until everyone has been shown it.",
      "In rated and anytime races you see a rival's board as it was when they had used as many letters as you.",
      "A match shows the fingerprint of its seed from the start, and the seed itself at the end, so anyone can check its record.",
      "Nothing stops a player from scouting a Daily under another name, or from asking a solver.",
    ),
  ),
];

/** @type {Record<string, () => HTMLElement[]>} */
const TOPICS = { unsaid: unsaidRules, suit_spell: suitSpellRules, races: raceRules };

/** @type {import("../lib/router.js").Page} */
export default async function rulesPage({ query }) {
  await loadRules();
  const topic = Object.keys(TOPICS).find((id) => id === query.get("topic")) ?? "unsaid";
  const options = [...gameOptions(), ["races", "Races"]];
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
    TOPICS[topic](),
    h(
      "p",
      "quiet",
      "Both games follow rules published by other makers, with whom Wordrace has no tie. A † marks a number or a reading that is ours.",
    ),
  );
}
