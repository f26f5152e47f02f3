// Tells the site's moderators about a player or a club.

import { toast } from "../lib/announce.js";
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { isolated } from "../lib/format.js";
import { ensurePlayer } from "../lib/session.js";
import { formDialog, textBox } from "../ui/form-dialog.js";

// The server takes 500 characters, which must also hold the longest of the reasons.
const MAX_WORDS_CHARS = 450;
const OTHER = "Something else";
const PLAYER_REASONS = ["Offensive name", "Cheating", "Harassment or spam", OTHER];
const CLUB_REASONS = ["Offensive name", "Harassment or spam", OTHER];

/**
 * @param {string} title @param {string[]} reasons
 * @param {() => Omit<Wire.NewReport, "reason">} subject
 * @param {import("../lib/dom.js").Child} [chooser] a field that chooses the subject
 */
function openReport(title, reasons, subject, chooser) {
  const words = textBox("What did you see?", MAX_WORDS_CHARS);
  let chosen = "";
  const radios = reasons.map((reason) => {
    const onchange = () => {
      chosen = reason;
      words.input.required = reason === OTHER;
    };
    const input = h("input", { type: "radio", name: "reason", required: true, onchange });
    return h("label", "check", input, reason);
  });
  const fields = [
    chooser,
    h("fieldset", "field", h("legend", {}, "What is wrong?"), radios),
    words.element,
    h("p", "quiet", "Only this site's moderators see your report, and who sent it."),
  ];
  formDialog(title, fields.flat(2), {
    action: "Send the report",
    async submit() {
      await ensurePlayer();
      const reason = [chosen, words.text()].filter(Boolean).join(": ");
      await post("/reports", { ...subject(), reason });
    },
    done: () => toast("Thank you. The moderators have your report."),
  });
}

/** @param {import("./links.js").Seen[]} seen one player, or several to choose from */
export function reportPlayer(seen) {
  const several = seen.length > 1;
  const who = h(
    "select",
    { required: true },
    h("option", { value: "" }, "Choose a player"),
    seen.map(({ player }, index) => h("option", { value: index, translate: "no" }, player.name)),
  );
  function subject() {
    const { player, match_id: matchId } = seen[several ? Number(who.value) : 0];
    return { player_id: player.id, match_id: matchId };
  }
  const title = `Report ${several ? "a player" : isolated(seen[0].player.name)}`;
  openReport(title, PLAYER_REASONS, subject, several && h("label", "field", "Who?", who));
}

/** @param {string} idOrCode @param {string} name */
export const reportClub = (idOrCode, name) =>
  openReport(`Report ${isolated(name)}`, CLUB_REASONS, () => ({ club_id: idOrCode }));
