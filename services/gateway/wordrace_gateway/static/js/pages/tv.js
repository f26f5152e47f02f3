// Follows the best public race, and moves on when it ends.

import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { after, every } from "../lib/time.js";
import { matchScreen } from "../match/screen.js";
import { homeLink, notice } from "../ui/notices.js";

const POLL_MS = 2000;
const RESULT_MS = 5000;

/** @type {import("../lib/router.js").Page} */
export default async function tvPage({ signal }) {
  const element = h("div", { "data-title": "TV" });
  const offAir = notice(
    "SOON",
    "Between races",
    "No public race is on. The next one will appear here by itself.",
    homeLink(),
  );
  let channel = new AbortController();
  let following = false;
  let lastId = "";

  async function tune() {
    // The list can lag a moment behind the race that has just ended.
    const next = (await api.live(2)).matches.find((match) => match.id !== lastId);
    if (following || signal.aborted) return;
    channel.abort();
    channel = new AbortController();
    if (!next) return void (offAir.isConnected || fill(element, offAir));
    following = true;
    lastId = next.id;
    const onOver = () => after(RESULT_MS, channel.signal, () => (following = false));
    fill(element, matchScreen(next.id, channel.signal, { watching: true, onOver }));
  }

  signal.addEventListener("abort", () => channel.abort());
  await tune();
  // A failed poll is made good by the next.
  every(POLL_MS, signal, () => following || tune().catch(() => {}));
  return element;
}
