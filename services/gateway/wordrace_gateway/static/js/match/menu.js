// The dialog behind a race's menu button.

import { h } from "../lib/dom.js";
import { button, confirm, dialog } from "../ui/controls.js";
import { soundChoice, themeChoice } from "../ui/looks.js";
import { ownSeat } from "./fold.js";
import { invitePanel } from "./invite.js";

/** @param {import("./screen.js").Scene} scene @param {Wire.Match} match as it is now */
export function openMenu({ game, send, crowd }, match) {
  const playing = match.status === "playing" && ownSeat(match)?.finished === false;
  const racing = match.mode === "challenge";
  function resign() {
    menu.close();
    const cost = match.tournament_id
      ? "Your round ends with the score that you have. You stay in the tournament."
      : racing
        ? "You'll rank below everyone who finishes."
        : "The game ends with the score that you have.";
    confirm(racing ? "Resign?" : "End this game?", cost, racing ? "Resign" : "End game", () =>
      send({ type: "resign" }),
    );
  }
  const menu = dialog(
    "Menu",
    h(
      "ol",
      "steps",
      game.howToPlay().map((line) => h("li", {}, line)),
    ),
    playing &&
      game.keys.length > 0 &&
      h(
        "dl",
        "keys",
        game.keys.map(([keys, effect]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, effect)]),
      ),
    h("div", "actions", soundChoice(), themeChoice()),
    h(
      "div",
      "actions",
      crowd?.menu(),
      !match.tournament_id &&
        button("", "Link to watch", () => dialog("Link to this match", invitePanel(match))),
      playing && button("danger", racing ? "Resign" : "End game", resign),
    ),
  );
}
