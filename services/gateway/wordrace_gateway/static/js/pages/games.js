import { isInvitation, itemRow, runningRounds } from "../inbox/rows.js";
import { withInbox } from "../inbox/with-inbox.js";
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { linkButton } from "../ui/controls.js";
import { pageHead, panel } from "../ui/layout.js";
import { needsPlayer, pagedMatches } from "../ui/match-list.js";
import { empty } from "../ui/notices.js";

const PAGE_ROWS = 15;
const OPEN_ROWS = 50;

const play = () => linkButton("primary", "Play", "/");

/** @param {string | null} cursor */
async function openGames(cursor) {
  const page = await api.myGames({ state: "open", cursor, limit: OPEN_ROWS });
  return { ...page, matches: page.matches.toSorted((a, b) => +needsPlayer(b) - +needsPlayer(a)) };
}

/** @param {string} meId @param {Wire.Inbox} inbox */
async function panels(meId, inbox) {
  const [open, over] = await Promise.all([
    pagedMatches(
      openGames,
      meId,
      empty(
        runningRounds(inbox).length ? "Nothing else is under way" : "Nothing is under way",
        "Challenge a friend, or try today's puzzles.",
        play(),
      ),
    ),
    pagedMatches(
      (cursor) => api.myGames({ state: "over", cursor, limit: PAGE_ROWS }),
      meId,
      h("p", "quiet", "No game has finished yet."),
    ),
  ]);
  const kept = inbox.items.filter(isInvitation).map((item) => itemRow(item, meId, false));
  const rounds = runningRounds(inbox).map((item) => itemRow(item, meId, false));
  return [
    rounds.length > 0 && panel("Your round is running", h("ul", "match-list", rounds)),
    kept.length > 0 && panel("Seats kept for you", h("ul", "match-list", kept)),
    panel("Waiting and running", open),
    panel("Finished", over),
  ];
}

/** @type {import("../lib/router.js").Page} */
export default async function gamesPage({ signal }) {
  const [me] = await Promise.all([whoAmI(), loadRules()]);
  if (!me) {
    return h(
      "div",
      "stack narrow",
      pageHead("My games"),
      h("div", "panel", empty("No games yet", "Your races and Dailies will be kept here.", play())),
    );
  }
  const lists = h("div", "stack");
  await withInbox(
    lists,
    signal,
    (inbox) => panels(me.id, inbox),
    (item) => ({ ...item, read: null }),
  );
  return h(
    "div",
    "stack narrow",
    pageHead("My games", linkButton("", "My profile", `/p/${me.id}`)),
    lists,
  );
}
