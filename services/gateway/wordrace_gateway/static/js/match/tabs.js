// The ways between a game's Daily and its Archive.

import { playableGames } from "../games/catalog.js";
import { queryString } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { noteAddress } from "../lib/router.js";
import { currentPath } from "../lib/site.js";
import { every, msUntil } from "../lib/time.js";
import { tabs } from "../ui/controls.js";

const TICK_MS = 1000;

export const archivedGames = () => playableGames().filter(({ archive }) => archive);

/** The first game that has an Archive needs no query. @param {string} game @param {string} [month] */
export const archiveAddress = (game, month) =>
  `/archive${queryString({ game: game === archivedGames().at(0)?.id ? null : game, month })}`;

/** For a game with an Archive. @param {string} game @param {boolean} isToday */
export const dailyTabs = (game, isToday) =>
  tabs("Days", [
    [`/daily/${game}`, "Today", isToday],
    [archiveAddress(game), "Archive", !isToday],
  ]);

/** The same beside a Daily, which becomes the Archive's at midnight. @param {Wire.Match} match @param {AbortSignal} signal */
export function matchTabs({ id, game, day }, signal) {
  const element = h("div", "day-tabs");
  function draw() {
    const isToday = !day || msUntil(day.ends_at) > 0;
    redraw(element, isToday, () => {
      // A reload must bring this game back, and not begin the new day's.
      if (!isToday && currentPath() === `/daily/${game}`) noteAddress(`/m/${id}`);
      return dailyTabs(game, isToday);
    });
  }
  draw();
  every(TICK_MS, signal, draw);
  return element;
}
