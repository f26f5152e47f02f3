import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { linkButton } from "../ui/controls.js";
import { pageHead, panel } from "../ui/layout.js";
import { pagedMatches } from "../ui/match-list.js";
import { empty } from "../ui/notices.js";

const PAGE_ROWS = 15;

export default async function gamesPage() {
  const [me] = await Promise.all([whoAmI(), loadRules()]);
  const play = linkButton("primary", "Play", "/");
  if (!me) {
    return h(
      "div",
      "stack narrow",
      pageHead("My games"),
      h("div", "panel", empty("No games yet", "Your races and Dailies will be kept here.", play)),
    );
  }
  /** @param {string} state @param {HTMLElement} whenEmpty */
  const list = (state, whenEmpty) =>
    pagedMatches((cursor) => api.myMatches({ state, cursor, limit: PAGE_ROWS }), me.id, whenEmpty);
  const [open, over] = await Promise.all([
    list(
      "open",
      empty("Nothing is under way", "Challenge a friend, or try today's puzzles.", play),
    ),
    list("over", h("p", "quiet", "No game has finished yet.")),
  ]);
  return h(
    "div",
    "stack narrow",
    pageHead("My games", linkButton("", "My profile", `/p/${me.id}`)),
    panel("Waiting and running", open),
    panel("Finished", over),
  );
}
