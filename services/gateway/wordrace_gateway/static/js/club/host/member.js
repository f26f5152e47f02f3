// What a host can do about one member.

import { toast } from "../../lib/announce.js";
import { h } from "../../lib/dom.js";
import { isolated } from "../../lib/format.js";
import { button, confirm, dialog, iconButton } from "../../ui/controls.js";
import { explain } from "../../ui/notices.js";
import { playerName } from "../../ui/players.js";
import { clubs } from "../api.js";

/** @import { Room } from "../follow.js" */

/** @param {Room} room @param {Wire.Player} player @param {() => unknown} [done] called after any change */
export async function openMember(room, { id }, done) {
  const { club, me } = room;
  // A table may hold a stand-in for the name, and says nothing of the role.
  const listed = await clubs.members(club.id).catch((problem) => void toast(explain(problem)));
  if (!listed) return;
  const member = listed.members.find(({ player }) => player.id === id);
  if (!member) return toast("That player is no longer in the club.");
  const { player, role, name_hidden: hidden } = member;
  const name = isolated(player.name);
  const isOther = id !== me?.id;
  const overrules = isOther && club.role === "owner";

  /** @param {Promise<unknown>} request */
  async function settle(request) {
    await request;
    box.close();
    await Promise.all([room.refresh(), done?.()]);
  }
  /** @param {Wire.MemberChange} body */
  const change = (body) => settle(clubs.changeMember(club.id, id, body));

  const handOn = () =>
    confirm(
      `Hand the club to ${name}?`,
      "You stay a host, and only they can hand it back.",
      "Hand it on",
      () => change({ role: "owner" }),
      "danger",
    );
  const remove = () =>
    confirm(
      `Remove ${name}?`,
      "They drop out of the club and of any tournament under way, and can't come back until a host allows it.",
      "Remove",
      () => settle(clubs.remove(club.id, id)),
      "danger",
    );

  const box = dialog(
    player.name,
    button("", hidden ? "Show the name again" : "Hide the name on the screen", () =>
      change({ name_hidden: !hidden }),
    ),
    overrules && [
      role === "host"
        ? button("", "Stop being a host", () => change({ role: "member" }))
        : button("", "Make a host", () => change({ role: "host" })),
      button("", "Hand the club on", handOn),
    ],
    (overrules || role === "member") && button("danger", "Remove from the club", remove),
  );
}

/** For a host whose own board fills their phone. @param {Room} room @param {Wire.Standing[]} standings */
export function openPlayers(room, standings) {
  const rows = standings.map(({ player }) =>
    h(
      "li",
      {},
      playerName(player),
      iconButton("more", `Manage ${player.name}`, () =>
        openMember(room, player, () => box.close()),
      ),
    ),
  );
  const box = dialog("Players", h("ul", "people", rows));
}
