import { playableGames } from "../games/catalog.js";
import { loadModule } from "../games/shipped.js";
import { noGames } from "../games/view.js";
import { api } from "../lib/api.js";
import { onNewDay, timeLeft } from "../lib/day.js";
import { fill, h } from "../lib/dom.js";
import { dayText } from "../lib/format.js";
import { loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { setServerTime, sleep } from "../lib/time.js";
import { pageHead } from "../ui/layout.js";
import { publicTournaments } from "../ui/tournament-list.js";
import { soloCards } from "./home/cards.js";
import { gameNight } from "./home/game-night.js";
import { hero } from "./home/hero.js";
import { rivalsPanel } from "./home/rivals.js";

// The page waits this long for what needs the player, which would otherwise push it down.
const OWN_WAIT_MS = 600;
const TOURNAMENTS_SHOWN = 4;

/** A stranger has none, and is spared the code. @param {HTMLElement} first @param {HTMLElement} last @param {AbortSignal} signal */
async function ownGames(first, last, signal) {
  const me = await whoAmI();
  if (me) await (await import("./home/own-games.js")).showOwnGames(me.id, first, last, signal);
}

/** @type {import("../lib/router.js").Page} */
export default async function homePage({ signal }) {
  const [today] = await Promise.all([api.today(), loadRules()]);
  setServerTime(today.now);
  const night = gameNight(signal);
  const [first, last] = [h("div", "optional"), h("div", "optional")];
  // Races need no database, so the page stands without these lists.
  const own = Promise.race([ownGames(first, last, signal).catch(() => {}), sleep(OWN_WAIT_MS)]);
  const games = await Promise.all(
    playableGames().map(async (game) => ({
      ...game,
      showcase: (await loadModule(game.id, "showcase")) ?? {},
    })),
  );
  if (!games.length) return noGames();
  const raced = games.filter(({ modes }) => modes.includes("challenge"));
  const solo = h("div", "stack");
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
  await own;
  return h(
    "div",
    { class: "stack", "data-title": "Wordrace" },
    first,
    raced.length > 0 && (await night),
    raced.length ? hero(raced) : pageHead("Play"),
    raced.length > 0 && rivalsPanel(),
    tournaments.element,
    solo,
    last,
  );
}
