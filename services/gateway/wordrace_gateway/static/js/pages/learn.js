// The walk-through: the real game's view, answered by a script in place of the server.

import { GAMES, gameOf, gameOptions, loadGame } from "../games/catalog.js";
import { announce, dropToast, toast } from "../lib/announce.js";
import { fill, h } from "../lib/dom.js";
import { setPref } from "../lib/prefs.js";
import { levelOf, loadRules } from "../lib/rules.js";
import { raceBot } from "../match/start.js";
import { button, linkButton, tabs } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { LESSONS } from "./learn/lessons.js";

/** @type {import("../lib/router.js").Page} */
export default async function learnPage({ query, signal }) {
  const gameId = gameOf(query.get("game"));
  const [game] = await Promise.all([loadGame(gameId), loadRules()]);
  const lessons = LESSONS[gameId]();
  const table = { game: gameId, level: levelOf(gameId, null).id };
  const invited = query.get("match") && `/m/${encodeURIComponent(query.get("match") ?? "")}`;
  const coach = h("div", "coach");
  const stage = h("div", "stage");
  const progress = h("span", "lead");
  let current = new AbortController();
  signal.addEventListener("abort", () => current.abort());

  /** @param {number} index */
  function teach(index) {
    const { ask, before, move, after, praise, deal } = lessons[index];
    const match = /** @type {Wire.Match} */ ({
      ...table,
      id: "",
      mode: "challenge",
      status: "playing",
      deal,
    });
    const seat = /** @type {Wire.Seat} */ ({ seat: 0, score: 0, moves: 0, finished: false });
    let passed = false;
    dropToast();
    current.abort();
    current = new AbortController();

    const onward = () => {
      if (index + 1 < lessons.length) return button("", "Next", () => teach(index + 1));
      setPref("learnt", "yes");
      return invited
        ? linkButton("", "To the race", invited)
        : button("", "Race a bot", () => raceBot(table));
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
    `race ${gameId}`,
    h(
      "header",
      "bar",
      h(
        "a",
        { class: "icon-button", href: invited || "/", "aria-label": "Leave the walk-through" },
        icon("close"),
      ),
      h("h1", {}, `Learn ${GAMES[gameId].title}`),
      h("p", "scoreline", progress),
      h(
        "div",
        "bar-end",
        !invited &&
          tabs(
            "Game",
            gameOptions().map(([id, text]) => [`/learn?game=${id}`, text, id === gameId]),
          ),
      ),
    ),
    h("div", "lesson", coach, stage),
  );
}
