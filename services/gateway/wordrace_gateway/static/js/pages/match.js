import { loadRules } from "../lib/rules.js";
import { matchScreen } from "../match/screen.js";

/** @type {import("../lib/router.js").Page} */
export default function matchPage({ params: [id], query, signal }) {
  // A head start for the screen, which asks again and reports any failure.
  loadRules().catch(() => {});
  return matchScreen(id, signal, { watching: query.has("watch") });
}
