import { listingOf, playableGames } from "../games/catalog.js";
import { loadModule } from "../games/shipped.js";
import { loadGame, noGames, noView } from "../games/view.js";
import { h } from "../lib/dom.js";
import { levelOf, loadRules } from "../lib/rules.js";
import { raceBot } from "../match/start.js";
import { walkThrough } from "../match/walk-through.js";
import { button, linkButton, tabs } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { bullets, pageHead } from "../ui/layout.js";

/** @import { Listing } from "../games/catalog.js" */
/** @import { Game } from "../games/types.js" */

/** @param {string} shown */
const gameTabs = (shown) =>
  tabs(
    "Game",
    playableGames().map(({ id, title }) => [`/learn?game=${id}`, title, id === shown]),
  );

/** Where to go after learning. @param {Listing} listing @param {string | null} invited the address of a race */
function wayOn({ id, house_bots: hasBots, modes }, invited) {
  if (invited) return linkButton("", "To the race", invited);
  if (!hasBots || !modes.includes("challenge")) return linkButton("", "Play", "/");
  return button("", "Race a bot", () => raceBot({ game: id, level: levelOf(id, null).id }));
}

/** A game with no lessons shows the lines that its lobby does. @param {Listing} listing @param {Game} game @param {string | null} invited */
const inBrief = (listing, game, invited) =>
  h(
    "div",
    "stack narrow rules",
    pageHead(`Learn ${listing.title}`, !invited && gameTabs(listing.id)),
    h("div", "panel", bullets(...game.howToPlay()), h("div", "actions", wayOn(listing, invited))),
  );

/** @type {import("../lib/router.js").Page} */
export default async function learnPage({ query, signal }) {
  await loadRules();
  const listing = listingOf(query.get("game") ?? "") ?? playableGames().at(0);
  if (!listing) return noGames();
  const [game, lessons] = await Promise.all([
    loadGame(listing.id),
    loadModule(listing.id, "lessons"),
  ]);
  if (!game) return noView(listing.id);
  const invited = query.get("match") && `/m/${encodeURIComponent(query.get("match") ?? "")}`;
  if (!lessons) return inBrief(listing, game, invited);
  const exit = h(
    "a",
    { class: "icon-button", href: invited || "/", "aria-label": "Leave the walk-through" },
    icon("close"),
  );
  const barEnd = !invited && gameTabs(listing.id);
  const frame = { exit, barEnd, wayOn: () => wayOn(listing, invited) };
  return walkThrough(listing, game, lessons(), frame, signal);
}
