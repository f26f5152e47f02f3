// Who is in the club, who has been removed, and the way out.

import { clubs } from "../../club/api.js";
import { hosts } from "../../club/facts.js";
import { hostTools } from "../../club/host/load.js";
import { h } from "../../lib/dom.js";
import { isolated, label, plural } from "../../lib/format.js";
import { go } from "../../lib/router.js";
import { reportFlag } from "../../report/links.js";
import { button, confirm, iconButton } from "../../ui/controls.js";
import { playerLink, playerName } from "../../ui/players.js";
import { section } from "../../ui/section.js";

/** @import { Room } from "../../club/follow.js" */

/** @param {Wire.Club} club @param {string} meId @param {boolean} alone */
function leave(club, meId, alone) {
  const cost = alone
    ? "You're its last member, so the club ends for good."
    : club.role === "owner"
      ? "Its longest-standing host, or else member, becomes the owner."
      : "You drop out of any tournament under way. You can come back with the code.";
  const work = () => clubs.remove(club.id, meId).then(() => go("/"));
  confirm(`Leave ${isolated(club.name)}?`, cost, "Leave the club", work, "danger");
}

/** @param {Room} room */
export default function membersTab(room) {
  /** @param {Wire.Member} member */
  const memberRow = ({ player, role, name_hidden: hidden }) =>
    h(
      "li",
      {},
      playerLink(player),
      player.id === room.me?.id && h("span", "tag", "You"),
      role !== "member" && h("span", "tag", label(role)),
      hidden && h("span", "tag", "Name hidden"),
      reportFlag({ player }, room.me?.id),
      hosts(room.club) &&
        iconButton("more", `Manage ${player.name}`, async () =>
          (await hostTools()).openMember(room, player, reload),
        ),
    );

  /** @param {Wire.Player} player */
  const removedRow = (player) =>
    h(
      "li",
      {},
      playerName(player),
      button("small", "Let back in", () => clubs.allowBack(room.club.id, player.id).then(reload)),
    );

  const { element, reload } = section(async () => {
    const { club, me } = room;
    const { members, removed } = await clubs.members(club.id);
    return h(
      "section",
      "panel narrow",
      h("h2", {}, plural(members.length, "member")),
      h("ul", "people", members.map(memberRow)),
      removed.length > 0 && [h("h3", {}, "Removed"), h("ul", "people", removed.map(removedRow))],
      me &&
        club.role &&
        button("danger", "Leave the club", () => leave(room.club, me.id, members.length === 1)),
    );
  });
  return element;
}
