// The dialog behind a race's menu button.

import { h } from "../lib/dom.js";
import { reportSeats } from "../report/links.js";
import { button, confirm, dialog } from "../ui/controls.js";
import { soundChoice, themeChoice } from "../ui/looks.js";
import { lastOneLeft, ownSeat, resignsInOrder } from "./fold.js";
import { invitePanel } from "./invite.js";

/** What leaving the game now would mean. @param {Wire.Match} match @param {boolean} idle nothing has been played @returns {[action: string, cost: string]} */
function wayOut(match, idle) {
  if (match.tournament_id)
    return ["Resign", "Your round ends with the score that you have. You stay in the tournament."];
  if (match.won_by === match.you)
    return ["Finish", "You have won already. The race ends with the score that you have."];
  if (lastOneLeft(match) && resignsInOrder(match))
    return ["Finish", "Nobody else is left in the race, so you win it."];
  if (match.mode === "challenge") {
    const later = resignsInOrder(match) ? ", and anyone who resigns after you" : "";
    return ["Resign", `You'll rank below everyone who finishes${later}.`];
  }
  const effect = idle ? " You have played nothing, so it earns no streak and no rank." : "";
  return ["End game", `The game ends with the score that you have.${effect}`];
}

/** @param {import("./screen.js").Scene} scene @param {Wire.Match} match as it is now */
export function openMenu({ game, send, crowd }, match) {
  const own = ownSeat(match);
  const playing = match.status === "playing" && own?.finished === false;
  const [action, cost] = wayOut(match, (match.rules ?? 1) > 1 && !(own && game.hasPlayed(own)));
  function resign() {
    menu.close();
    const title = action === "End game" ? "End this game?" : `${action}?`;
    confirm(title, cost, action, () => send({ type: "resign" }));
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
      playing && button("danger", action, resign),
    ),
    reportSeats(match),
  );
}
