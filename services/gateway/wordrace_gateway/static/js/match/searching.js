// The quick-match queue.

import { listingOf } from "../games/catalog.js";
import { Problem, api } from "../lib/api.js";
import { fill, h, redraw } from "../lib/dom.js";
import { clockText } from "../lib/format.js";
import { go } from "../lib/router.js";
import { every, msUntil } from "../lib/time.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { primer, sheet } from "./sheet.js";
import { quickMatch, raceBot } from "./start.js";

/** @import { PhaseView, Scene } from "./screen.js" */

const OFFER_BOT_MS = 10_000;

/** @param {Scene} scene @returns {PhaseView} */
export function searching(scene) {
  const { match, signal } = scene;
  const waited = h("b", { role: "timer" });
  const offer = h("div", { class: "actions", role: "status" });
  const withdraw = () => api.act(match.id, "withdraw");
  const hasBots = listingOf(match.game)?.house_bots;

  async function takeBot() {
    await withdraw();
    await raceBot(match, { replace: true }).catch(async (problem) => {
      // The player has given up their place for nothing, so they go back in the queue.
      if (problem instanceof Problem && problem.code === "bots_busy")
        await quickMatch(match, { replace: true });
      throw problem;
    });
  }

  function tick() {
    const waitedMs = -msUntil(match.created_at);
    fill(waited, clockText(waitedMs));
    const offering = hasBots && waitedMs >= OFFER_BOT_MS;
    redraw(
      offer,
      offering,
      () =>
        offering && [
          h("p", {}, "Nobody is about just now. Keep waiting, or race a bot."),
          button("primary", [icon("bot"), "Race a bot"], takeBot),
        ],
    );
  }
  tick();
  every(250, signal, tick);
  return {
    element: sheet(
      match,
      "Looking for a rival",
      h(
        "div",
        "searching",
        h("span", "flag waving"),
        waited,
        button("", "Cancel", () => withdraw().then(() => go("/", { replace: true }))),
      ),
      offer,
      primer(scene),
    ),
  };
}
