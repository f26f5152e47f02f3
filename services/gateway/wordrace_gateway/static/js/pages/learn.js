// The walk-through: the real game's view, answered by a script in place of the server.

import { listingOf, playableGames } from "../games/catalog.js";
import { loadModule } from "../games/shipped.js";
import { loadGame, noGames, noView } from "../games/view.js";
import { announce, dropToast, toast } from "../lib/announce.js";
import { fill, h } from "../lib/dom.js";
import { setPref } from "../lib/prefs.js";
import { levelOf, loadRules } from "../lib/rules.js";
import { raceBot } from "../match/start.js";
import { button, linkButton, tabs } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { bullets, pageHead } from "../ui/layout.js";

/** @import { Listing } from "../games/catalog.js" */
/** @import { Game, Lesson } from "../games/types.js" */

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

/** @param {Listing} listing @param {Game} game @param {Lesson[]} lessons @param {string | null} invited @param {AbortSignal} signal */
function walkThrough(listing, game, lessons, invited, signal) {
  const table = { game: listing.id, level: levelOf(listing.id, null).id };
  const coach = h("div", "coach");
  const stage = h("div", "stage");
  const progress = h("span", "lead");
  let current = new AbortController();
  signal.addEventListener("abort", () => current.abort());

  /** @param {number} index */
  function teach(index) {
    const { ask, before, move, after, praise, match: fields } = lessons[index];
    const match = /** @type {Wire.Match} */ ({
      ...table,
      id: "",
      mode: "challenge",
      status: "playing",
      ...fields,
    });
    const seat = /** @type {Wire.Seat} */ ({ seat: 0, score: 0, moves: 0, finished: false });
    let passed = false;
    dropToast();
    current.abort();
    current = new AbortController();

    const onward = () => {
      if (index + 1 < lessons.length) return button("", "Next", () => teach(index + 1));
      setPref("learnt", "yes");
      return wayOn(listing, invited);
    };

    /** @param {import("../match/connection.js").Intent} intent */
    async function answer(intent) {
      if (passed) return;
      if (JSON.stringify(intent) !== JSON.stringify(move)) {
        view.update(match, { ...seat, ...before }, []);
        return toast(`Not yet. ${ask}`);
      }
      passed = true;
      dropToast();
      view.update(match, { ...seat, ...after, moves: 1 }, []);
      await view.settled();
      const next = onward();
      fill(coach, h("p", {}, praise), next);
      announce(praise);
      next.focus();
    }

    const view = game.playerView(answer, current.signal, after);
    view.update(match, { ...seat, ...before }, []);
    fill(stage, view.element);
    fill(progress, `Step ${index + 1} of ${lessons.length}`);
    const words = h("p", { tabindex: -1 }, ask);
    fill(coach, words);
    words.focus();
  }
  teach(0);

  return h(
    "section",
    `race ${listing.id}`,
    h(
      "header",
      "bar",
      h(
        "a",
        { class: "icon-button", href: invited || "/", "aria-label": "Leave the walk-through" },
        icon("close"),
      ),
      h("h1", {}, `Learn ${listing.title}`),
      h("p", "scoreline", progress),
      h("div", "bar-end", !invited && gameTabs(listing.id)),
    ),
    h("div", "lesson", coach, stage),
  );
}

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
  return lessons
    ? walkThrough(listing, game, lessons(), invited, signal)
    : inBrief(listing, game, invited);
}
