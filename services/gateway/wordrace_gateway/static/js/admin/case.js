// One report or held score in the queue, with its evidence and what can be done about it.
//
// A case that has been dealt with stays where it is, and offers Undo. So nothing moves under the
// moderator's thumb, and the page need not wait for the lists, which trail an action.

import { fill, h } from "../lib/dom.js";
import { durationText, isolated, momentText, points } from "../lib/format.js";
import { button } from "../ui/controls.js";
import { section } from "../ui/section.js";
import { undo } from "./acting.js";
import {
  banButton,
  clubActions,
  dismissButton,
  markButton,
  mayJudge,
  playerActions,
  scoreActions,
  voidButton,
} from "./actions.js";
import { evidenceTable, replayLink } from "./evidence.js";
import {
  adminAddress,
  clubFacts,
  clubFileLink,
  detailLine,
  matchTitle,
  playerFileLink,
  seatedLink,
} from "./links.js";

/** @import { Child, Leaf } from "../lib/dom.js" */
/** @import { Desk } from "./actions.js" */

/**
 * @typedef {object} Queue
 * @property {string} meId
 * @property {ReturnType<typeof import("./evidence-line.js").evidenceLine>} line
 * @property {(change: number) => void} count hears of one more, or one fewer, to deal with
 *
 * @typedef {object} Case
 * @property {Child} head
 * @property {string | null} matchId
 * @property {string} [playerId]
 * @property {string} [reportId]
 * @property {string} [fileText] for the link to the match's file, if the head has its title
 * @property {(desk: Desk, evidence: Wire.Evidence | null) => Leaf[]} buttons
 */

/** @param {Queue} queue @param {Case} about */
function caseItem({ meId, line, count }, { head, matchId, playerId, reportId, fileText, buttons }) {
  const controls = h("div", { class: "actions", tabindex: -1 });
  const element = h("li", "panel");
  /** @type {Wire.Evidence | null} */
  let evidence = null;
  /** @type {Wire.Action | null} */
  let taken = null;

  const proof =
    matchId === null
      ? null
      : section(async () => {
          evidence = await line.read(matchId, element);
          if (!taken) draw();
          const file = h(
            "a",
            { href: adminAddress({ match: matchId }) },
            fileText ?? matchTitle(evidence),
          );
          return [
            evidenceTable(evidence, playerId),
            h("div", "actions", replayLink(evidence), file),
          ];
        });

  /** @param {Wire.Action | null} action null once it has been undone */
  function settle(action) {
    taken = action;
    count(action ? -1 : 1);
    draw();
    controls.focus({ preventScroll: true });
    if (!matchId || !proof) return;
    line.forget(matchId);
    proof.reload();
  }

  function draw() {
    if (!taken) return fill(controls, buttons({ meId, reportId, done: settle }, evidence));
    const { id, summary, can_undo: canUndo } = taken;
    fill(
      controls,
      h("p", { class: "callout", role: "status" }, summary),
      canUndo && button("small", "Undo", () => undo(id).then((undone) => undone && settle(null))),
    );
  }

  draw();
  fill(element, head, proof?.element, controls);
  return element;
}

/** @param {Queue} queue @param {Wire.HeldScore} held */
export function heldCase(queue, held) {
  const { match_id: matchId, player, score, taken_ms: takenMs, at } = held;
  const time = takenMs == null ? "" : ` in ${durationText(takenMs)}`;
  return caseItem(queue, {
    head: h(
      "div",
      {},
      h("h3", "subject", seatedLink(player), `scored ${points(score)}${time}`),
      detailLine(matchTitle(held), momentText(at)),
    ),
    matchId,
    playerId: player.id,
    fileText: "The match's file",
    buttons: (desk, evidence) =>
      player.id === desk.meId || (evidence && !mayJudge(desk, evidence))
        ? [h("p", "quiet", "You played in this, so another moderator must decide.")]
        : [
            ...scoreActions(desk, matchId, { player, ranks: true, review: "held" }),
            markButton(desk, player),
            banButton(desk, player),
            evidence && voidButton(desk, evidence),
          ],
  });
}

/** @param {Queue} queue @param {Wire.Report} report */
export function reportCase(queue, report) {
  const { id, at, reporter, reason, name, player, club, match_id: matchId } = report;
  const renamed = name !== (player ?? club)?.name;
  return caseItem(queue, {
    head: [
      h(
        "div",
        {},
        h("h3", {}, player && playerFileLink(player), club && clubFileLink(club)),
        detailLine(
          club ? clubFacts(club) : "Player",
          renamed && name && `Called ${isolated(name)} when reported`,
        ),
      ),
      h("blockquote", { class: "quoted", dir: "auto" }, reason),
      h("p", "quiet", "Reported by ", playerFileLink(reporter), ` on ${momentText(at)}`),
    ],
    matchId,
    playerId: player?.id,
    reportId: id,
    buttons(desk, evidence) {
      if (player?.id === desk.meId)
        return [h("p", "quiet", "This is about you, so another moderator must decide.")];
      const seat = evidence?.seats.find((each) => each.player.id === player?.id);
      return [
        dismissButton(desk),
        ...(evidence && seat && mayJudge(desk, evidence)
          ? scoreActions(desk, evidence.match_id, seat)
          : []),
        ...(player ? playerActions(desk, player) : []),
        ...(club ? clubActions(desk, club) : []),
        evidence && voidButton(desk, evidence),
      ];
    },
  });
}
