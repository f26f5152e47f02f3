// The games' modules, all loaded at the start. A screen that fetched one during an outage would
// reload itself into an error page, with nobody there to mend it.

import { playableGames } from "../games/catalog.js";
import { loadModule } from "../games/shipped.js";
import { loadGame } from "../games/view.js";

/** @import { Game, Show } from "../games/types.js" */

/** @type {Map<string, {view: Game | null, show: Show}>} */
const loaded = new Map();

/** Only after `loadRules`. */
export async function loadGames() {
  const loading = playableGames().map(async ({ id }) => {
    const [view, show] = await Promise.all([loadGame(id), loadModule(id, "show")]);
    loaded.set(id, { view, show: show ?? {} });
  });
  await Promise.all(loading);
}

/** A game that this release can't draw still has its clock, scores and tables. @param {string} game */
export const gameOf = (game) => loaded.get(game) ?? { view: null, show: {} };
