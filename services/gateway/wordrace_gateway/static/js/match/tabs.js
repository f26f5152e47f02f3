// The ways between a game's Daily and its Archive.

import { playableGames } from "../games/catalog.js";
import { queryString } from "../lib/api.js";
import { currentPath } from "../lib/site.js";
import { tabs } from "../ui/controls.js";

export const archivedGames = () => playableGames().filter(({ archive }) => archive);

/** The first game that has an Archive needs no query. @param {string} game @param {string} [month] */
export const archiveAddress = (game, month) =>
  `/archive${queryString({ game: game === archivedGames().at(0)?.id ? null : game, month })}`;

/** For a game with an Archive. @param {string} game */
export function dailyTabs(game) {
  const today = `/daily/${game}`;
  const isToday = currentPath() === today;
  return tabs("Days", [
    [today, "Today", isToday],
    [archiveAddress(game), "Archive", !isToday],
  ]);
}
