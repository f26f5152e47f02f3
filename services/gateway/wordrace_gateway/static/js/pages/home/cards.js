// A card for each game that can be played alone: the Dailies first, and then Endless.

import { modeName } from "../../games/catalog.js";
import { api } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { points } from "../../lib/format.js";
import { pref, setPref } from "../../lib/prefs.js";
import { levelOf, levelOptions } from "../../lib/rules.js";
import { whoAmI } from "../../lib/session.js";
import { playEndless } from "../../match/start.js";
import { archiveAddress } from "../../match/tabs.js";
import { button, choice, linkButton } from "../../ui/controls.js";
import { panel } from "../../ui/layout.js";
import { bestOf, recordOf } from "../../ui/statistics.js";

/** @import { Listing } from "../../games/catalog.js" */
/** @import { Showcase } from "../../games/types.js" */

/** @typedef {Listing & {showcase: Showcase}} Offer a game, with what it shows on the home page */

const USUAL_TEXT = {
  daily: "One game a day, the same for everyone.",
  endless: "No clock and no rival. Come back to it any time.",
};

/** The player's best, and the level to play. @param {string} game @param {string} action */
function endlessControls(game, action) {
  const options = levelOptions(game);
  const level = () => levelOf(game, pref("endless") || pref("level"));
  let chosen = level();
  const best = h("p", "endless-best");
  /** @type {Wire.Profile | null} */
  let profile = null;

  function draw() {
    const score = bestOf(recordOf(profile, { game, mode: "endless", level: chosen.id }).statistics);
    const text =
      score == null ? null : [`Your best on ${chosen.name}: `, h("b", {}, points(score))];
    fill(best, text ?? (profile && `You have no score on ${chosen.name} yet.`));
  }

  /** @param {string} id */
  function choose(id) {
    setPref("endless", id);
    chosen = level();
    draw();
  }

  // The game can be played without its statistics.
  whoAmI()
    .then(async (me) => (profile = me && (await api.profile(me.id))))
    .then(draw, () => {});
  return [
    options.length > 1 && choice("Endless level", options, chosen.id, choose),
    best,
    h("p", "quiet", "A score counts once its game has ended. You can end it from the menu."),
    h(
      "div",
      "actions",
      button("", action, () => playEndless({ game, level: chosen.id })),
    ),
  ];
}

/** @param {Offer} game @param {"daily" | "endless"} mode @param {Wire.Today} today */
function card({ id, title, archive, showcase }, mode, today) {
  const { name = modeName(mode), text = USUAL_TEXT[mode], picture, action } = showcase[mode] ?? {};
  const controls =
    mode === "daily"
      ? h(
          "div",
          "actions",
          linkButton("", action ?? "Play the Daily", `/daily/${id}`),
          archive && linkButton("", "Archive", archiveAddress(id)),
        )
      : endlessControls(id, action ?? "Play Endless");
  return panel(`${title} ${name}`, h("p", {}, text), picture?.(today), controls);
}

/** @param {Offer[]} games @param {Wire.Today} today */
export function soloCards(games, today) {
  /** @param {"daily" | "endless"} mode */
  const cards = (mode) =>
    games.filter(({ modes }) => modes.includes(mode)).map((game) => card(game, mode, today));
  return h("div", "tiles-3", cards("daily"), cards("endless"));
}
