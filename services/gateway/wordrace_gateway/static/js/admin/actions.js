// A button for each thing that a moderator can do. One that needs words, or that can't be undone,
// asks first.

import { h } from "../lib/dom.js";
import { isolated } from "../lib/format.js";
import { strengthOf } from "../match/start.js";
import { button } from "../ui/controls.js";
import { formDialog, textBox } from "../ui/form-dialog.js";
import { act } from "./acting.js";

/**
 * @typedef {object} Desk where a button is shown
 * @property {string} meId the moderator, who can't act on themself
 * @property {string} [reportId] the report that any action there closes
 * @property {(action: Wire.Action) => unknown} done
 *
 * @typedef {object} Question
 * @property {string} title
 * @property {string} effect
 * @property {string} [yes] if it isn't the button's own text
 * @property {string} [told] labels a reason that its subject will see, and which is then required
 * @property {boolean} [naming] it asks for a new name
 * @property {boolean} [grave]
 */

const MAX_REASON_CHARS = 500;

/** @param {Desk} desk @param {string} text @param {Wire.NewAction} action */
const atOnce = ({ reportId, done }, text, action) =>
  button("small", text, () =>
    act({ ...action, report_id: reportId }).then((taken) => taken && done(taken)),
  );

/** @param {Desk} desk @param {string} text @param {Wire.NewAction} action @param {Question} question */
function askingFirst({ reportId, done }, text, action, question) {
  const { title, effect, yes = text, told, naming, grave } = question;
  return button(grave ? "small danger" : "small", text, () => {
    const name = h("input", { required: true, maxlength: 200, spellcheck: "false" });
    const reason = textBox(told ?? "A note for the record, if any", MAX_REASON_CHARS, !!told);
    const fields = [
      h("p", {}, effect),
      naming && h("label", "field", "New name", name),
      reason.element,
    ];
    const submit = () =>
      act({
        ...action,
        report_id: reportId,
        name: naming ? name.value : null,
        reason: reason.text(),
      });
    formDialog(title, fields, {
      action: yes,
      look: grave ? "danger" : "primary",
      submit,
      done: (taken) => taken && done(taken),
    });
  });
}

/** @param {Desk} desk @param {{player_id: string} | {club_id: string}} whose @param {{name: string, name_locked: boolean}} file */
const nameActions = (desk, whose, { name, name_locked: locked }) => [
  askingFirst(
    desk,
    "Rename",
    { action: "rename", ...whose },
    {
      title: `Rename ${isolated(name)}`,
      effect: "The new name is locked, so only a moderator can change it.",
      naming: true,
    },
  ),
  locked && atOnce(desk, "Unlock the name", { action: "unlock_name", ...whose }),
];

/** @param {Desk} desk @param {{id: string, name: string}} player */
export const markButton = (desk, { id, name }) =>
  askingFirst(
    desk,
    "Mark as a bot",
    { action: "mark_bot", player_id: id },
    {
      title: `Mark ${isolated(name)} as a bot?`,
      effect: "They can still play, but are shown as a bot, and leave people's leaderboards.",
    },
  );

/** @param {Desk} desk @param {{id: string, name: string}} player */
export const banButton = (desk, { id, name }) =>
  askingFirst(
    desk,
    "Ban",
    { action: "ban", player_id: id },
    {
      title: `Ban ${isolated(name)}?`,
      effect:
        "They can't play, and their name and scores are hidden. They can still watch, and export or erase their data.",
      told: "The reason, which they will see",
      grave: true,
    },
  );

/** @param {Desk} desk @param {Wire.PlayerFile} player */
export function playerActions(desk, player) {
  if (player.id === desk.meId || player.erased || strengthOf(player)) return [];
  const whose = { player_id: player.id };
  return [
    ...nameActions(desk, whose, player),
    player.marked
      ? atOnce(desk, "Unmark as a bot", { action: "unmark_bot", ...whose })
      : !player.bot && markButton(desk, player),
    player.banned
      ? atOnce(desk, "Lift the ban", { action: "unban", ...whose })
      : !player.moderator && banButton(desk, player),
  ];
}

/** @param {Desk} desk @param {Wire.ClubFile} club */
export function clubActions(desk, club) {
  if (club.gone) return [];
  const whose = { club_id: club.id };
  const closing = {
    title: `Close ${isolated(club.name)}?`,
    effect: "Nobody can open it or join it until a moderator reopens it. Its members are told so.",
    grave: true,
  };
  return [
    ...nameActions(desk, whose, club),
    club.closed
      ? atOnce(desk, "Reopen the club", { action: "reopen_club", ...whose })
      : askingFirst(desk, "Close the club", { action: "close_club", ...whose }, closing),
  ];
}

/** Nobody judges a match that they played in. @param {Desk} desk @param {Wire.Evidence} evidence */
export const mayJudge = ({ meId }, { seats }) => seats.every(({ player }) => player.id !== meId);

/** @param {Desk} desk @param {string} matchId @param {Pick<Wire.SeatEvidence, "player" | "ranks" | "review">} seat */
export function scoreActions(desk, matchId, { player, ranks, review }) {
  if (!ranks) return [];
  const whose = { match_id: matchId, player_id: player.id };
  return [
    review && review !== "released" && atOnce(desk, "Release", { action: "release", ...whose }),
    review !== "unranked" && atOnce(desk, "Unrank", { action: "unrank", ...whose }),
  ];
}

/** @param {Desk} desk @param {Wire.Evidence} evidence */
export const voidButton = (desk, evidence) =>
  !evidence.voided &&
  mayJudge(desk, evidence) &&
  askingFirst(
    desk,
    "Void the match",
    { action: "void", match_id: evidence.match_id },
    {
      title: "Void this match for good?",
      effect:
        "It stops counting for everyone who played in it. This can't be undone. Unranking one player's score can be.",
      yes: "Void it for good",
      grave: true,
    },
  );

/** @param {Desk} desk */
export const dismissButton = (desk) => atOnce(desk, "Dismiss", { action: "dismiss" });
