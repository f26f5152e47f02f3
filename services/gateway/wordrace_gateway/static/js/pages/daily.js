// Today's game, or a day of an Archive. A game of one level starts at once, and any other offers its levels.

import { listingOf } from "../games/catalog.js";
import { hasModule, loadModule } from "../games/shipped.js";
import { noView } from "../games/view.js";
import { api } from "../lib/api.js";
import { onNewDay, timeLeft } from "../lib/day.js";
import { h } from "../lib/dom.js";
import { dayText, points } from "../lib/format.js";
import { showAgain } from "../lib/router.js";
import { loadRules, tablesOf } from "../lib/rules.js";
import { absence, ensurePlayer, whoAmI } from "../lib/session.js";
import { matchScreen } from "../match/screen.js";
import { startMatch } from "../match/start.js";
import { button, linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { pageHead, panel } from "../ui/layout.js";
import { notFound, notice } from "../ui/notices.js";
import { figure } from "../ui/players.js";
import { boardAddress } from "../ui/standings.js";
import { bestOf, recordOf } from "../ui/statistics.js";

/** @param {string} game @param {import("../lib/rules.js").Named} level @param {Wire.Today} today @param {Wire.Profile | null} profile @param {import("../lib/dom.js").Child} note */
async function levelPanel(game, { id: level, name, description }, today, profile, note) {
  const calendar =
    profile && (await api.calendar(game, level, `${today.date.slice(0, 8)}01`).catch(() => null));
  const played = calendar?.days.find((day) => day.date === today.date);
  const kind = { game, mode: /** @type {const} */ ("daily"), level };
  const { statistics, streak } = recordOf(profile, kind);
  const action = !played
    ? `Play ${name}`
    : played.finished
      ? played.score == null
        ? "See the result"
        : `Scored ${points(played.score)}`
      : `Carry on with ${name}`;
  return panel(
    name,
    h("p", {}, description),
    h(
      "dl",
      "figures",
      figure("Streak", [icon("flame"), streak?.current ?? 0]),
      figure("Best", points(bestOf(statistics))),
    ),
    note,
    h(
      "div",
      "actions",
      button(played?.finished ? "" : "primary", action, () => startMatch(kind)),
      h(
        "a",
        { href: boardAddress({ ...kind, window: "day" }), "aria-label": `Leaders on ${name}` },
        "Leaders",
      ),
    ),
  );
}

const signedOut = () =>
  notice(
    "BYE",
    "You're signed out",
    "Sign in to play this as yourself, and keep your streak.",
    linkButton("primary", "Sign in", "/link"),
    button("", "Play as a new player", () => ensurePlayer().then(showAgain)),
  );

/** @type {import("../lib/router.js").Page} */
export default async function dailyPage({ params: [game], query, signal }) {
  await loadRules();
  const listing = listingOf(game);
  if (!listing?.modes.includes("daily")) return notFound();
  if (!hasModule(game, "game")) return noView(game);
  const { levels } = tablesOf(game);
  const date = (listing.archive && query.get("date")) || null;
  if (date && !/^\d{4}-\d\d-\d\d$/.test(date))
    return notFound("The date in this link is incomplete.");
  if (levels.length === 1 || date) {
    // Opening a link is no choice to start afresh, and the day's one game would go to a new guest.
    if (!(await whoAmI()) && absence() === "signed_out") return signedOut();
    await ensurePlayer();
    return matchScreen((await api.newMatch({ game, mode: "daily", date })).id, signal);
  }
  const [today, me, showcase] = await Promise.all([
    api.today(),
    whoAmI(),
    loadModule(game, "showcase"),
  ]);
  onNewDay(today, signal, showAgain);
  // The game can be played without its statistics.
  const profile = me && (await api.profile(me.id).catch(() => null));
  return h(
    "div",
    "stack",
    pageHead(
      `${listing.title} Daily`,
      h("p", "quiet", `${dayText(today.date)} · ends in `, timeLeft(today.ends_at, signal)),
    ),
    showcase?.dailyNotice?.(today),
    h(
      "div",
      "tiles-3",
      await Promise.all(
        levels.map((level) =>
          levelPanel(game, level, today, profile, showcase?.dailyNote?.(today, level.id)),
        ),
      ),
    ),
  );
}
