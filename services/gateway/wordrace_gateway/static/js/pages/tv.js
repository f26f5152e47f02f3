// Follows the best public race, and moves on when it ends or stalls.

import { toast } from "../lib/announce.js";
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { after, every, serverNowMs } from "../lib/time.js";
import { matchScreen } from "../match/screen.js";
import { button } from "../ui/controls.js";
import { homeLink, notice } from "../ui/notices.js";

const POLL_MS = 2000;
const RESULT_MS = 5000;
const RACES_CONSIDERED = 20;
const SECOND_LOOK_MS = 60_000;
// With no move for this long, a race has stalled. One whose scores are secret has few, slow moves.
const STALL_MS = { live: 20_000, secret: 45_000 };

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
  let current = { id: "", over: true, version: -1, stallsAtMs: Infinity };
  /** Races that TV has left, and goes back to only for want of another. @type {string[]} */
  let left = [];
  /** When each of those was found to have stalled. @type {Map<string, number>} */
  let stalled = new Map();

  /** @param {string} id */
  function show(id) {
    channel.abort();
    channel = new AbortController();
    current = { id, over: false, version: -1, stallsAtMs: Infinity };
    const race = current;
    const onOver = () => after(RESULT_MS, channel.signal, () => (race.over = true));
    /** @param {Wire.Match} match */
    function onChange({ version, status, seats }) {
      if (version === race.version) return;
      const patienceMs = STALL_MS[seats[0].live_score == null ? "secret" : "live"];
      race.version = version;
      race.stallsAtMs = status === "playing" ? serverNowMs() + patienceMs : Infinity;
    }
    const embedded = button("small", "Next", async () => {
      if (!(await tune(true))) toast("No other race is on.");
    });
    fill(element, matchScreen(id, channel.signal, { watching: true, embedded, onOver, onChange }));
  }

  /** @param {boolean} anyOther even one that has stalled will do */
  async function tune(anyOther) {
    const from = current;
    const live = (await api.live(RACES_CONSIDERED)).matches.map(({ id }) => id);
    if (from !== current || signal.aborted) return true;
    left = left.filter((id) => live.includes(id) && id !== from.id);
    // The list can lag a moment behind the race that has just ended.
    const fresh = live.find((id) => id !== from.id && !left.includes(id));
    const nowMs = serverNowMs();
    if (nowMs > from.stallsAtMs) stalled.set(from.id, nowMs);
    stalled = new Map([...stalled].filter(([, atMs]) => nowMs - atMs < SECOND_LOOK_MS));
    const next = fresh ?? left.find((id) => !stalled.has(id)) ?? (anyOther ? left[0] : undefined);
    if (next) {
      left = [...left.filter((id) => id !== next), from.id];
      show(next);
    } else if (from.over && !offAir.isConnected) {
      channel.abort();
      fill(element, offAir);
    }
    return Boolean(next);
  }

  signal.addEventListener("abort", () => channel.abort());
  await tune(true);
  every(POLL_MS, signal, () => {
    // A failed poll is made good by the next.
    if (current.over || serverNowMs() > current.stallsAtMs) tune(current.over).catch(() => {});
  });
  return element;
}
