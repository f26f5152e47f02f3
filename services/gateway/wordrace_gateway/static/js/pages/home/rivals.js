// Recent rivals, and finding a player by name.

import { rivals } from "../../inbox/api.js";
import { fill, h } from "../../lib/dom.js";
import { whoAmI } from "../../lib/session.js";
import { challengeButton } from "../../match/challenging.js";
import { oneFieldForm } from "../../ui/forms.js";
import { panel } from "../../ui/layout.js";
import { playerLink } from "../../ui/players.js";

/** @param {Wire.Player} player @param {boolean} own @param {string} [note] */
const row = (player, own, note) =>
  h(
    "li",
    {},
    h("div", {}, playerLink(player), note && h("p", "quiet", note)),
    own ? h("span", "tag", "You") : challengeButton("small", { rivals: [player] }),
  );

/** @param {Wire.Rival} rival */
const rivalRow = ({ player, record: { wins, losses, draws } }) =>
  row(player, false, `Won ${wins}, lost ${losses}${draws ? `, tied ${draws}` : ""}`);

export function rivalsPanel() {
  const recent = h("ul", { class: "people", "aria-label": "Recent rivals" });
  const found = h("div", { role: "status" });
  // Races need no database, so the page stands without this list.
  whoAmI()
    .then(async (me) => me && fill(recent, (await rivals.recent()).rivals.map(rivalRow)))
    .catch(() => {});

  /** @param {string} name */
  async function search(name) {
    const [{ players }, me] = await Promise.all([rivals.find(name), whoAmI()]);
    const rows = players.map((player) => row(player, player.id === me?.id));
    fill(
      found,
      rows.length
        ? h("ul", { class: "people", "aria-label": "Players found" }, rows)
        : h("p", "quiet", "No player's name starts like that."),
    );
  }

  return panel(
    "Rivals",
    recent,
    oneFieldForm({ name: "Find a player by name", action: "Find" }, search),
    found,
    h("a", { href: "/bots" }, "Bots that are online"),
  );
}
