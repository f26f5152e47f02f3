// The top of the home page: choose a game and a level, and then a way to race.

import { chooseGame, gameOptions } from "../../games/catalog.js";
import { hasModule } from "../../games/shipped.js";
import { fill, h } from "../../lib/dom.js";
import { label } from "../../lib/format.js";
import { pref, setPref } from "../../lib/prefs.js";
import { levelOf, levelOptions } from "../../lib/rules.js";
import { openChallenge } from "../../match/challenging.js";
import { STRENGTHS, quickMatch, raceBot } from "../../match/start.js";
import { button, choice } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";

/** @import { Table } from "../../match/start.js" */
/** @import { Offer } from "./cards.js" */

/** @param {Offer[]} games at least one, and each can be raced */
export function hero(games) {
  const element = h("section");
  const pitch = h("p");
  const picture = h("div");
  const levels = h("div", "field");
  const chosen = () => chooseGame(games, pref("game")) ?? games[0];
  /** @returns {Table} */
  const table = () => ({ game: chosen().id, level: levelOf(chosen().id, pref("level")).id });

  /** @param {string} style @param {Parameters<typeof icon>[0]} name @param {string} title @param {string} note @param {(table: Table) => unknown} start */
  const way = (style, name, title, note, start) =>
    button(`way ${style}`, [icon(name), h("span", {}, title, " ", h("small", {}, note))], () =>
      start(table()),
    );

  const botWay = way("", "bot", "Race a bot", "Starts right now", raceBot);
  const botStrength = h(
    "details",
    {},
    h("summary", "quiet", "Bot strength"),
    choice(
      "Bot",
      STRENGTHS.map((each) => [each, label(each)]),
      pref("bot"),
      (value) => setPref("bot", value),
    ),
  );

  function draw() {
    const { id, showcase, house_bots: hasBots } = chosen();
    const options = levelOptions(id);
    const isNew = !pref("learnt") && hasModule(id, "lessons");
    element.className = `sheet hero ${id}`;
    fill(
      pitch,
      showcase.blurb,
      " ",
      h("a", { href: `/learn?game=${id}` }, isNew ? "New? Learn in a minute" : "How to play"),
    );
    fill(picture, showcase.showpiece?.());
    levels.hidden = options.length < 2;
    fill(
      levels,
      choice("Level", options, table().level, (value) => setPref("level", value)),
    );
    botWay.hidden = botStrength.hidden = !hasBots;
  }

  const gameChoice = choice("Game", gameOptions(games), chosen().id, (value) => {
    setPref("game", value);
    draw();
  });
  fill(
    element,
    h(
      "header",
      "banner",
      h("div", {}, h("h1", {}, "Same letters.", h("br"), "Who spells it better?"), pitch),
      picture,
    ),
    h(
      "div",
      "stack",
      h("div", "filters", gameChoice, levels),
      h(
        "div",
        "ways",
        way("primary", "share", "Challenge a friend", "Send a link. No sign-up.", openChallenge),
        way("", "bolt", "Quick match", "A rated race with a stranger", quickMatch),
        botWay,
      ),
      botStrength,
    ),
  );
  draw();
  return element;
}
