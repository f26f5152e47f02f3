// The record of what moderators have done, newest first.

import { h } from "../lib/dom.js";
import { isolated, momentText } from "../lib/format.js";
import { showAgain } from "../lib/router.js";
import { button } from "../ui/controls.js";
import { panel } from "../ui/layout.js";
import { admin } from "./api.js";
import { adminAddress, detailLine } from "./links.js";
import { pagedList } from "./paged.js";

/** @param {Wire.Action} action */
function fileLinks({ player_id: player, club_id: club, match_id: match }) {
  return [
    player && h("a", { href: adminAddress({ player }) }, "Player"),
    club && h("a", { href: adminAddress({ club }) }, "Club"),
    match && h("a", { href: adminAddress({ match }) }, "Match"),
  ];
}

/** @param {Wire.Action} action */
function line(action) {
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
      h("div", "actions", fileLinks(action)),
    ),
    action.can_undo && button("small", "Undo", () => admin.undo(id).then(showAgain)),
  );
}

/** @param {import("./api.js").About} about nothing, for the whole record */
export async function recordPanel(about) {
  const list = await pagedList(
    "people action-record",
    (cursor) => admin.actions(about, cursor),
    ({ actions }) => actions.map(line),
    "Nothing has been done yet.",
  );
  return panel("Record", list);
}
