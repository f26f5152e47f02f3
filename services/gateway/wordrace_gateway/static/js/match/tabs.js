import { tabs } from "../ui/controls.js";

/** For a game with an Archive. @param {string} game */
export function dailyTabs(game) {
  const today = `/daily/${game}`;
  const isToday = location.pathname === today;
  return tabs("Deals", [
    [today, "Today", isToday],
    ["/archive", "Archive", !isToday],
  ]);
}
