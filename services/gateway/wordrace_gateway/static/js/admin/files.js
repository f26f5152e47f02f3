// The file on one player, club or match: what is known, what can be done, and what has been.

import { toast } from "../lib/announce.js";
import { h } from "../lib/dom.js";
import { label, momentText } from "../lib/format.js";
import { showAgain } from "../lib/router.js";
import { panel } from "../ui/layout.js";
import { clubActions, mayJudge, playerActions, scoreActions, voidButton } from "./actions.js";
import { admin } from "./api.js";
import { evidenceKey, evidenceTable, replayLink } from "./evidence.js";
import {
  clubFacts,
  clubTags,
  detailLine,
  matchList,
  matchTitle,
  playerFileLink,
  playerTags,
  seatedLink,
} from "./links.js";
import { recordPanel } from "./record.js";

/** @param {string} meId @returns {import("./actions.js").Desk} */
const deskOf = (meId) => ({ meId, done: ({ summary }) => showAgain().then(() => toast(summary)) });

/** @param {string} id */
const idLine = (id) => h("p", "quiet", "Id ", h("code", {}, id));

/** @param {string} id @param {string} meId */
export async function playerFile(id, meId) {
  const { player, matches } = await admin.player(id);
  const hasProfile = !player.banned && !player.erased;
  return [
    panel(
      h("span", "subject", h("bdi", {}, player.name), playerTags(player)),
      h(
        "div",
        {},
        detailLine("Player", player.created_at && `Joined ${momentText(player.created_at)}`),
        idLine(player.id),
      ),
      hasProfile && h("a", { href: `/p/${player.id}` }, "Public profile"),
      h("div", "actions", playerActions(deskOf(meId), player)),
    ),
    panel("Latest matches", matches.length ? matchList(matches) : h("p", "quiet", "None yet.")),
    await recordPanel({ player_id: player.id }),
  ];
}

/** @param {string} id @param {string} meId */
export async function clubFile(id, meId) {
  const { club, members } = await admin.club(id);
  const rows = members.map(({ player, role }) =>
    h("li", {}, playerFileLink(player), role !== "member" && h("span", "tag", label(role))),
  );
  return [
    panel(
      h("span", "subject", h("bdi", {}, club.name), clubTags(club)),
      h("div", {}, detailLine(clubFacts(club)), idLine(club.id)),
      h("div", "actions", clubActions(deskOf(meId), club)),
    ),
    panel(
      "Members",
      h("ul", "people", rows),
      h("p", "quiet", "The site notes who opens a club's file, and when."),
    ),
    await recordPanel({ club_id: club.id }),
  ];
}

/** @param {string} id @param {string} meId */
export async function matchFile(id, meId) {
  const evidence = await admin.evidence(id);
  const { match_id: matchId, status, voided, rated, seats } = evidence;
  const desk = deskOf(meId);
  const scores = seats.flatMap((seat) => {
    const buttons = mayJudge(desk, evidence) ? scoreActions(desk, matchId, seat) : [];
    return buttons.length ? h("li", {}, seatedLink(seat.player), h("div", "actions", buttons)) : [];
  });
  return [
    panel(
      matchTitle(evidence),
      h(
        "div",
        {},
        detailLine(voided ? "Voided" : label(status), rated && "Rated"),
        idLine(matchId),
      ),
      evidenceTable(evidence),
      seats.length > 0 && evidenceKey(),
      h("div", "actions", replayLink(evidence), voidButton(desk, evidence)),
    ),
    scores.length > 0 && panel("Scores", h("ul", "people", scores)),
    await recordPanel({ match_id: matchId }),
  ];
}
