import { playableGames } from "../games/catalog.js";
import { loadModule } from "../games/shipped.js";
import { noGames } from "../games/view.js";
import { api } from "../lib/api.js";
import { onNewDay, timeLeft } from "../lib/day.js";
import { fill, h } from "../lib/dom.js";
import { dayText } from "../lib/format.js";
import { loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { setServerTime } from "../lib/time.js";
import { pageHead, panel } from "../ui/layout.js";
import { matchRow } from "../ui/match-list.js";
import { publicTournaments } from "../ui/tournament-list.js";
import { soloCards } from "./home/cards.js";
import { gameNight } from "./home/game-night.js";
import { hero } from "./home/hero.js";

const OPEN_GAMES_SHOWN = 3;
const TOURNAMENTS_SHOWN = 4;

/** @param {HTMLElement} element */
async function showOpenGames(element) {
  const me = await whoAmI();
  const open = me && (await api.myMatches({ state: "open", limit: OPEN_GAMES_SHOWN }));
  if (!open?.matches.length) return;
  fill(
    element,
    panel(
      "Carry on",
      h(
        "ul",
        "match-list",
        open.matches.map((match) => matchRow(match, me?.id)),
      ),
    ),
  );
  element.hidden = false;
}

/** @type {import("../lib/router.js").Page} */
export default async function homePage({ signal }) {
  const [today] = await Promise.all([api.today(), loadRules()]);
  setServerTime(today.now);
  const night = gameNight();
  const games = await Promise.all(
    playableGames().map(async (game) => ({
      ...game,
      showcase: (await loadModule(game.id, "showcase")) ?? {},
    })),
  );
  if (!games.length) return noGames();
  const raced = games.filter(({ modes }) => modes.includes("challenge"));
  const solo = h("div", "stack");
  const open = h("div", { hidden: true });
  // Races need no database, so the page stands without this list.
  showOpenGames(open).catch(() => {});
  const tournaments = publicTournaments(TOURNAMENTS_SHOWN);
  tournaments.refresh();

  /** @param {Wire.Today} day */
  function showDay(day) {
    const date = h("b", {}, dayText(day.date, { dateStyle: "full" }));
    fill(
      solo,
      h("p", "quiet", date, " · New puzzles in ", timeLeft(day.ends_at, signal)),
      soloCards(games, day),
    );
  }
  showDay(today);
  onNewDay(today, signal, showDay);
  return h(
    "div",
    { class: "stack", "data-title": "Wordrace" },
    raced.length > 0 && (await night),
    raced.length ? hero(raced) : pageHead("Play"),
    tournaments.element,
    solo,
    open,
  );
}
