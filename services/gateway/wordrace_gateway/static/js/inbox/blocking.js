// Blocking a player, and the settings for who may send a challenge.

import { toast } from "../lib/announce.js";
import { h } from "../lib/dom.js";
import { isolated } from "../lib/format.js";
import { button, confirm } from "../ui/controls.js";
import { panel } from "../ui/layout.js";
import { explain } from "../ui/notices.js";
import { playerLink } from "../ui/players.js";
import { section } from "../ui/section.js";
import { rivals } from "./api.js";

/** @param {Wire.Player} player @param {() => unknown} [done] */
export const confirmBlock = ({ id, name }, done) =>
  confirm(
    `Block ${isolated(name)}?`,
    "They can't challenge you, and quick match keeps you apart. They get no notice of it, but may guess from a refusal. You can undo it in Settings.",
    "Block",
    async () => {
      await rivals.setBlocked(id, true);
      await done?.();
    },
    "danger",
  );

/** @param {Wire.Player} player @param {() => unknown} done */
export const unblockButton = ({ id }, done) =>
  button("small", "Unblock", () => rivals.setBlocked(id, false).then(done));

/** @param {Wire.Me} me */
export function challengesPanel(me) {
  const knownOnly = h("input", { type: "checkbox", checked: me.challenges_from === "known" });
  knownOnly.addEventListener("change", async () => {
    const wanted = knownOnly.checked;
    try {
      await rivals.prefer({ challenges_from: wanted ? "known" : "anyone" });
      toast("Saved.");
    } catch (problem) {
      knownOnly.checked = !wanted;
      toast(explain(problem));
    }
  });
  const blocked = section(async () => {
    const { players } = await rivals.blocked();
    /** @param {Wire.Player} player @returns {HTMLElement} */
    const row = (player) => h("li", {}, playerLink(player), unblockButton(player, blocked.reload));
    return players.length
      ? [h("h3", {}, "Blocked"), h("ul", "people", players.map(row))]
      : h("p", "quiet", "You have blocked nobody. A player's profile has the button.");
  });
  return panel(
    "Challenges",
    h("label", "check", knownOnly, "Take challenges only from past rivals and clubmates"),
    blocked.element,
  );
}
