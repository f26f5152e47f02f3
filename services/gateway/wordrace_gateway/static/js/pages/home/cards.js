// A card for each game that can be played alone: the Dailies first, and then Endless.

import { modeName } from "../../games/catalog.js";
import { h } from "../../lib/dom.js";
import { pref } from "../../lib/prefs.js";
import { levelOf } from "../../lib/rules.js";
import { playEndless } from "../../match/start.js";
import { archiveAddress } from "../../match/tabs.js";
import { button, linkButton } from "../../ui/controls.js";
import { panel } from "../../ui/layout.js";

/** @import { Listing } from "../../games/catalog.js" */
/** @import { Showcase } from "../../games/types.js" */

/** @typedef {Listing & {showcase: Showcase}} Offer a game, with what it shows on the home page */

const USUAL_TEXT = {
  daily: "One game a day, the same for everyone.",
  endless: "No clock and no rival. Come back to it any time.",
};

/** @param {Offer} game @param {"daily" | "endless"} mode @param {Wire.Today} today */
function card({ id, title, archive, showcase }, mode, today) {
  const { name = modeName(mode), text = USUAL_TEXT[mode], picture, action } = showcase[mode] ?? {};
  const endless = () => playEndless({ game: id, level: levelOf(id, pref("level")).id });
  const actions =
    mode === "daily"
      ? [
          linkButton("", action ?? "Play the Daily", `/daily/${id}`),
          archive && linkButton("", "Archive", archiveAddress(id)),
        ]
      : button("", action ?? "Play Endless", endless);
  return panel(
    `${title} ${name}`,
    h("p", {}, text),
    picture?.(today),
    h("div", "actions", actions),
  );
}

/** @param {Offer[]} games @param {Wire.Today} today */
export function soloCards(games, today) {
  /** @param {"daily" | "endless"} mode */
  const cards = (mode) =>
    games.filter(({ modes }) => modes.includes(mode)).map((game) => card(game, mode, today));
  return h("div", "tiles-3", cards("daily"), cards("endless"));
}
