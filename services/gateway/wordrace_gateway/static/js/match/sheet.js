// The sheet that every screen before a race is drawn on.

import { gameTitle } from "../games/catalog.js";
import { hasModule } from "../games/shipped.js";
import { h } from "../lib/dom.js";
import { clockText } from "../lib/format.js";
import { seriesTerm } from "./series.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Scene } from "./screen.js" */

/** @param {Wire.Match} match @param {Child} title @param {...Child} content */
export function sheet(match, title, ...content) {
  const terms = [
    gameTitle(match),
    match.rated ? "Rated" : match.pace === "live" ? "Live" : "Anytime",
    match.clock_s && `${clockText(match.clock_s * 1000)} on the clock`,
    seriesTerm(match),
  ];
  return h(
    "section",
    `sheet ${match.game}`,
    h(
      "header",
      "banner",
      h("h1", { tabindex: -1 }, title),
      h(
        "p",
        "terms",
        terms.map((term) => term && h("span", {}, term)),
      ),
    ),
    h("div", "stack", ...content),
  );
}

/** @param {Scene} scene */
export const primer = ({ game, match }) =>
  h(
    "div",
    "primer",
    h("h2", {}, "How to play"),
    h(
      "ol",
      "steps",
      game.howToPlay().map((line) => h("li", {}, line)),
    ),
    match.you == null &&
      hasModule(match.game, "lessons") &&
      h("a", { href: `/learn?game=${match.game}&match=${match.id}` }, "Try the walk-through first"),
  );
