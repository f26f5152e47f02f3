// The walk-through: the real game's view, answered by a script in place of the server.

import { announce, dropToast, toast } from "../lib/announce.js";
import { fill, h } from "../lib/dom.js";
import { setPref } from "../lib/prefs.js";
import { levelOf } from "../lib/rules.js";
import { button } from "../ui/controls.js";

/** @import { Listing } from "../games/catalog.js" */
/** @import { Game, Lesson } from "../games/types.js" */
/** @import { Child } from "../lib/dom.js" */

/**
 * @param {Listing} listing @param {Game} game @param {Lesson[]} lessons
 * @param {{exit: HTMLElement, barEnd: Child, wayOn: () => HTMLElement}} frame `wayOn` follows the last step
 * @param {AbortSignal} signal
 */
export function walkThrough(listing, game, lessons, { exit, barEnd, wayOn }, signal) {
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
      return wayOn();
    };

    /** @param {import("./connection.js").Intent} intent */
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
      exit,
      h("h1", {}, `Learn ${listing.title}`),
      h("p", "scoreline", progress),
      h("div", "bar-end", barEnd),
    ),
    h("div", "lesson", coach, stage),
  );
}
