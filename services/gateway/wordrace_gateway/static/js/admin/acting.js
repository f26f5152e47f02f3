// Takes actions and undoes them, from a page that may have been open for hours.
//
// The server lets a later action replace an earlier one. So each first looks in the record for a
// decision on the same thing that the page doesn't show. If there is one, nothing is done, and the
// page is drawn afresh.

import { toast } from "../lib/announce.js";
import { Problem } from "../lib/api.js";
import { isolated } from "../lib/format.js";
import { showAgain } from "../lib/router.js";
import { admin } from "./api.js";

/** The actions that make each one out of date, on the same subject. */
const RIVALS = [
  ["release", "unrank"],
  ["mark_bot", "unmark_bot"],
  ["rename", "unlock_name"],
  ["ban", "unban"],
  ["close_club", "reopen_club"],
];
const OUT_OF_DATE = ["changed_since", "cannot_undo", "not_ranked", "unknown_report"];

let newestSeen = 0;

/** Call it before reading what the page shows. */
export async function noteRecord() {
  newestSeen = (await admin.actions({}, null)).actions[0]?.id ?? 0;
}

/** @param {Wire.NewAction} wanted */
async function unseenDecision({ action, player_id: player, club_id: club, match_id: match }) {
  const rivals = action === "void" ? [action] : RIVALS.find((each) => each.includes(action));
  if (!rivals) return undefined;
  const { actions } = await admin.actions(
    { player_id: player, club_id: club, match_id: match },
    null,
  );
  return actions.find(
    (each) => each.id > newestSeen && !each.undone_at && rivals.includes(each.action),
  );
}

/** @param {string} why */
async function startAgain(why) {
  await showAgain();
  toast(why);
  return null;
}

/** @param {unknown} problem */
function refused(problem) {
  if (problem instanceof Problem && OUT_OF_DATE.includes(problem.code))
    return startAgain(problem.message);
  throw problem;
}

/** @param {Wire.NewAction} wanted @returns {Promise<Wire.Action | null>} null if the page was out of date */
export async function act(wanted) {
  const first = await unseenDecision(wanted);
  if (first?.confirmed)
    return startAgain(
      `Nothing was done, since ${isolated(first.by)} acted first: ${first.summary}`,
    );
  return admin.act(wanted).catch(refused);
}

/** @param {number} id @returns {Promise<Wire.Action | null>} null if the page was out of date */
export const undo = (id) => admin.undo(id).catch(refused);
