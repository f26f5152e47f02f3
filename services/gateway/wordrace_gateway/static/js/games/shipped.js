// The games that came with this release. The gateway finds their folders, and names them in the page.

import { reloadRelease } from "../lib/router.js";

/** @import { Modules } from "./types.js" */

const meta = /** @type {HTMLMetaElement} */ (document.querySelector("meta[name=games]"));
/** @type {{modules: Record<string, string[]>, listings: Record<string, Wire.GameListing>}} */
const { modules, listings } = JSON.parse(meta.content);

/** Some of these games may not be switched on. */
export const SHIPPED_LISTINGS = listings;

/** @param {string} game @param {keyof Modules} name */
export const hasModule = (game, name) =>
  Object.hasOwn(modules, game) && modules[game].includes(name);

/**
 * @template {keyof Modules} Name
 * @param {string} game @param {Name} name
 * @returns {Promise<Modules[Name] | null>} null if the game's folder has no such module
 */
export async function loadModule(game, name) {
  if (!hasModule(game, name)) return null;
  return (await import(`./${game}/${name}.js`).catch(reloadRelease)).default;
}
