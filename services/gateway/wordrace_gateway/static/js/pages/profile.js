import { gameTitle, modeName } from "../games/catalog.js";
import { rivals } from "../inbox/api.js";
import { confirmBlock, unblockButton } from "../inbox/blocking.js";
import { Problem, api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plural, ratingText } from "../lib/format.js";
import { showAgain } from "../lib/router.js";
import { loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { challengeButton } from "../match/challenging.js";
import { strengthOf } from "../match/start.js";
import { reportFlag } from "../report/links.js";
import { button, linkButton } from "../ui/controls.js";
import { pageHead, panel } from "../ui/layout.js";
import { pagedMatches } from "../ui/match-list.js";
import { homeLink, notice } from "../ui/notices.js";
import { figure, playerName } from "../ui/players.js";
import { recordFigures } from "../ui/statistics.js";

const PAGE_ROWS = 10;

/** @param {unknown} problem @returns {null} */
function unlessUnknown(problem) {
  if (problem instanceof Problem && problem.code === "unknown_player") return null;
  throw problem;
}

/** To its result, since its replay may not be out yet. @param {Wire.Statistics} statistics */
function bestGameLink({ top_match_id: top, best_match_id: ranked }) {
  const id = top ?? ranked;
  return id && h("a", { href: `/m/${id}?watch` }, "See the best game");
}

/** @param {Wire.Player} player @param {Wire.PlayerList | null} blocks null for a stranger @param {Wire.Me | null} me */
function actions(player, blocks, me) {
  const more = [
    me?.moderator && linkButton("", "Moderate", `/admin?player=${player.id}`),
    reportFlag({ player }, me?.id),
  ];
  if (blocks?.players.some(({ id }) => id === player.id))
    return h("div", "actions", h("span", "tag", "Blocked"), unblockButton(player, showAgain), more);
  return h(
    "div",
    "actions",
    challengeButton("primary", { rivals: [player] }),
    blocks && !strengthOf(player) && button("", "Block", () => confirmBlock(player, showAgain)),
    more,
  );
}

/** @type {import("../lib/router.js").Page} */
export default async function profilePage({ params: [id] }) {
  const [profile, me] = await Promise.all([
    api.profile(id).catch(unlessUnknown),
    whoAmI(),
    loadRules(),
  ]);
  if (!profile) {
    const why = "They may no longer play here, or the link may be incomplete.";
    return notice("GONE", "No such player", why, homeLink());
  }
  const [history, versus, blocks] = await Promise.all([
    pagedMatches(
      (cursor) => api.matchesOf(id, { cursor, limit: PAGE_ROWS }),
      id,
      h("p", "quiet", "No public games yet."),
    ),
    me && me.id !== id ? api.versus(me.id, id) : null,
    me && me.id !== id ? rivals.blocked() : null,
  ]);
  const ratings = profile.ratings.map((each) =>
    figure(`${gameTitle(each)} · ${plural(each.games, "race")}`, ratingText(each.rating)),
  );
  return h(
    "div",
    { class: "stack", "data-title": profile.player.name },
    pageHead(
      playerName(profile.player),
      me?.id === id ? linkButton("", "Settings", "/me") : actions(profile.player, blocks, me),
    ),
    h(
      "div",
      "columns-2",
      h(
        "div",
        "stack",
        versus &&
          panel(
            "Head to head",
            h(
              "dl",
              "figures",
              figure("You won", versus.wins),
              figure("Tied", versus.draws),
              figure("They won", versus.losses),
            ),
          ),
        panel(
          "Ratings",
          ratings.length
            ? h("dl", "figures", ratings)
            : h("p", "quiet", "No rated race yet. Quick matches are rated."),
        ),
        profile.statistics.map((each) =>
          panel(
            `${gameTitle(each)} · ${modeName(each.mode)}`,
            recordFigures(profile, each),
            bestGameLink(each),
          ),
        ),
      ),
      panel("History", history),
    ),
  );
}
