// The player's own part of the home page: what needs them now, and what they can carry on with.

import { isInvitation, itemRow, runningRounds } from "../../inbox/rows.js";
import { withInbox } from "../../inbox/with-inbox.js";
import { api } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { panel } from "../../ui/layout.js";
import { matchRow, needsPlayer } from "../../ui/match-list.js";

const GAMES_READ = 20;
const NEEDS_SHOWN = 4;
const OTHERS_SHOWN = 3;

/** @param {string} meId @param {HTMLElement} first @param {HTMLElement} last @param {AbortSignal} signal */
export const showOwnGames = (meId, first, last, signal) =>
  withInbox(first, signal, async (inbox) => {
    const rounds = runningRounds(inbox);
    const items = inbox.items.filter((item) => !rounds.includes(item));
    const { matches } = await api.myGames({ state: "open", limit: GAMES_READ });
    const turns = matches.filter(needsPlayer);
    const news = items.filter(
      (item) => !item.read && !isInvitation(item) && turns.every(({ id }) => id !== item.match_id),
    );
    const rows = [
      ...rounds.map((item) => itemRow(item, meId)),
      ...turns.filter(({ pace }) => pace === "live").map((match) => matchRow(match, meId)),
      ...items.filter(isInvitation).map((item) => itemRow(item, meId)),
      ...turns.filter(({ pace }) => pace !== "live").map((match) => matchRow(match, meId)),
      ...news.map((item) => itemRow(item, meId)),
    ];
    const others = matches.filter((match) => !needsPlayer(match)).slice(0, OTHERS_SHOWN);
    const rest = others.map((match) => matchRow(match, meId));
    fill(last, rest.length > 0 && panel("Carry on", h("ul", "match-list", rest)));
    return (
      rows.length > 0 &&
      panel(
        "For you",
        h("ul", "match-list", rows.slice(0, NEEDS_SHOWN)),
        rows.length > NEEDS_SHOWN &&
          h(
            "p",
            {},
            `${rows.length - NEEDS_SHOWN} more, in your `,
            h("a", { href: "/inbox" }, "inbox"),
            " and ",
            h("a", { href: "/games" }, "My games"),
          ),
      )
    );
  });
