// The ways to report a player or a club. The dialog is fetched only when one of them is used.

import { isolated } from "../lib/format.js";
import { reloadRelease } from "../lib/router.js";
import { strengthOf } from "../match/start.js";
import { button, iconButton } from "../ui/controls.js";
import { isFormer } from "../ui/players.js";

/** @typedef {{player: Wire.Player, match_id?: string | null}} Seen a player, and the game that they were seen in */

const loadDialog = () => import("./dialog.js").catch(reloadRelease);

/** @param {Wire.Player} player @param {string | undefined} meId */
const isReportable = (player, meId) =>
  player.id !== meId && !isFormer(player) && !strengthOf(player);

/** @param {string} text @param {() => unknown} open */
function flag(text, open) {
  const element = iconButton("flag", text, open);
  element.classList.add("report");
  return element;
}

/** For one row of a list. @param {Seen} seen @param {string | undefined} meId */
export const reportFlag = (seen, meId) =>
  isReportable(seen.player, meId) &&
  flag(`Report ${isolated(seen.player.name)}`, async () =>
    (await loadDialog()).reportPlayer([seen]),
  );

/** One link for several players. The dialog asks which. @param {Seen[]} seen @param {string | undefined} meId */
export function reportLink(seen, meId, text = "Report a player") {
  const others = seen.filter(({ player }) => isReportable(player, meId));
  const open = async () => (await loadDialog()).reportPlayer(others);
  return others.length > 0 && button("link report", text, open);
}

/** @param {Wire.Match} match @param {string} [meId] of a viewer who has no seat */
export const reportSeats = ({ id, seats, you }, meId) =>
  reportLink(
    seats.map(({ player }) => ({ player, match_id: id })),
    you == null ? meId : seats[you].player.id,
  );

/** @param {string} idOrCode @param {string} name */
export const reportClubFlag = (idOrCode, name) =>
  flag("Report this club", async () => (await loadDialog()).reportClub(idOrCode, name));

/** @param {string} idOrCode @param {string} name */
export const reportClubLink = (idOrCode, name) =>
  button("link report", "Report this club", async () =>
    (await loadDialog()).reportClub(idOrCode, name),
  );
