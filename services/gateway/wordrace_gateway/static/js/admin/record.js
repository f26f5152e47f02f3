// The record of what moderators have done, newest first.

import { dropToast } from "../lib/announce.js";
import { h } from "../lib/dom.js";
import { isolated, momentText } from "../lib/format.js";
import { showAgain } from "../lib/router.js";
import { button } from "../ui/controls.js";
import { panel } from "../ui/layout.js";
import { undo } from "./acting.js";
import { admin } from "./api.js";
import { adminAddress, detailLine } from "./links.js";
import { pagedList } from "./paged.js";

/** @import { About } from "./api.js" */

/** @param {Wire.Action} action @param {About} open the file that is on show */
function fileLinks({ player_id: player, club_id: club, match_id: match }, open) {
  return [
    player && !open.player_id && h("a", { href: adminAddress({ player }) }, "Player"),
    club && !open.club_id && h("a", { href: adminAddress({ club }) }, "Club"),
    match && !open.match_id && h("a", { href: adminAddress({ match }) }, "Match"),
  ];
}

/** @param {Wire.Action} action @param {About} open */
function line(action, open) {
  const { id, at, by, summary, reason, undone_by: undoneBy, undone_at: undoneAt } = action;
  return h(
    "li",
    {},
    h(
      "div",
      "field",
      h(undoneAt ? "s" : "b", {}, summary),
      reason && h("blockquote", { class: "quoted", dir: "auto" }, reason),
      detailLine(`By ${isolated(by)}`, momentText(at)),
      undoneAt && detailLine(`Undone by ${isolated(undoneBy ?? "")}`, momentText(undoneAt)),
      !action.confirmed &&
        h("p", "error", "The game service didn't answer, so this may not have taken effect."),
      h("div", "actions optional", fileLinks(action, open)),
    ),
    action.can_undo &&
      button("small", "Undo", () =>
        undo(id).then((undone) => undone && showAgain().then(dropToast)),
      ),
  );
}

/** @param {About} about nothing, for the whole record */
export async function recordPanel(about) {
  const list = await pagedList(
    "people action-record",
    (cursor) => admin.actions(about, cursor),
    ({ actions }) => actions.map((action) => line(action, about)),
    "Nothing has been done yet.",
  );
  return panel("Record", list);
}
