// Today's game. A game of one level starts at once, and any other offers its levels.

import { GAMES } from "../games/catalog.js";
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dayText, points, roughly } from "../lib/format.js";
import { loadRules, tablesOf } from "../lib/rules.js";
import { ensurePlayer, whoAmI } from "../lib/session.js";
import { msUntil, setServerTime } from "../lib/time.js";
import { matchScreen } from "../match/screen.js";
import { startMatch } from "../match/start.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { pageHead, panel } from "../ui/layout.js";
import { notFound, tiles } from "../ui/notices.js";
import { figure } from "../ui/players.js";
import { boardAddress } from "../ui/standings.js";
import { recordOf } from "../ui/statistics.js";

/** @param {string} game @param {import("../lib/rules.js").Named} level @param {Wire.Today} today @param {Wire.Profile | null} profile */
async function levelPanel(game, { id: level, name, description }, today, profile) {
  const calendar =
    profile && (await api.calendar(game, level, `${today.date.slice(0, 8)}01`).catch(() => null));
  const played = calendar?.days.find((day) => day.date === today.date);
  const prize = today.prizes.find((each) => each.game === game && each.level === level);
  const kind = { game, mode: /** @type {const} */ ("daily"), level };
  const { statistics, streak } = recordOf(profile, kind);
  const action = !played
    ? `Play ${name}`
    : played.finished
      ? `Scored ${points(played.score)}`
      : `Carry on with ${name}`;
  return panel(
    name,
    h("p", {}, description),
    h(
      "dl",
      "figures",
      figure("Streak", [icon("flame"), streak?.current ?? 0]),
      figure("Best", points(statistics?.best)),
    ),
    prize &&
      h(
        "p",
        "quiet",
        prize.paid
          ? [icon("check"), ` Word found: day ${prize.streak_day} in a row.`]
          : `Find the word for day ${prize.streak_day} in a row.`,
      ),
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

/** @type {import("../lib/router.js").Page} */
export default async function dailyPage({ params: [game], signal }) {
  if (!Object.hasOwn(GAMES, game)) return notFound();
  await loadRules();
  const { levels } = tablesOf(game);
  if (levels.length === 1) {
    await ensurePlayer();
    return matchScreen((await api.newMatch({ game, mode: "daily" })).id, signal);
  }
  const [today, me] = await Promise.all([api.today(), whoAmI()]);
  setServerTime(today.now);
  // The game can be played without its statistics.
  const profile = me && (await api.profile(me.id).catch(() => null));
  const word = today.notices.word_of_the_day;
  return h(
    "div",
    "stack",
    pageHead(
      `${GAMES[game].title} Daily`,
      h("p", "quiet", `${dayText(today.date)} · ends in ${roughly(msUntil(today.ends_at))}`),
    ),
    word &&
      panel(
        "Word of the day",
        tiles(word),
        h(
          "p",
          {},
          "Spell it across or down, in a Daily or in Endless. The bonus grows with each day in a row.",
        ),
      ),
    h(
      "div",
      "tiles-3",
      await Promise.all(levels.map((level) => levelPanel(game, level, today, profile))),
    ),
  );
}
