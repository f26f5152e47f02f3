// A screen can be on for weeks, so it takes up a new release by itself.

import { currentPath, prefixed } from "../lib/site.js";
import { every } from "../lib/time.js";

const CHECK_MS = 120_000;
const ASSETS = new URL("../..", import.meta.url).pathname;

/** @param {AbortSignal} signal @param {() => boolean} quiet nothing would be interrupted */
export function followReleases(signal, quiet) {
  every(CHECK_MS, signal, async () => {
    if (!quiet()) return;
    try {
      const reply = await fetch(prefixed(currentPath()));
      const html = await reply.text();
      // A proxy's or a network's own page has no assets of ours, and is no release.
      const newer = reply.ok && html.includes("/js/main.js") && !html.includes(ASSETS);
      if (newer && quiet()) location.reload();
    } catch {
      // The site is out of reach, which is no time to reload.
    }
  });
}
