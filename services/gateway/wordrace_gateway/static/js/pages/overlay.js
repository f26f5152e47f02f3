// A club's standings alone, on a transparent ground, for a streaming program or an iframe.

import { fill, h, redraw, set } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { counter } from "../screen/counter.js";
import { followClub } from "../screen/feed.js";
import { nameOf, roundName, silksOf } from "../screen/parts.js";
import { refusalText } from "../screen/refusals.js";
import { followReleases } from "../screen/release.js";
import { movingRows } from "../screen/rows.js";
import { wearStyles } from "../screen/styles.js";
import { liveOrder, roundsEnded, scoresAreLive } from "../tournament/ranks.js";

const DEFAULT_TOP = 10;
const MAX_TOP = 200;
// A frame too low for all the rows at this height shows fewer of them.
const LEAST_ROW_PX = 22;
const RUN_MS = 500;

/** @typedef {{standing: Wire.Standing, rank: number | null, score: number | null}} Line */

/** @param {Wire.Tournament | null} tournament @returns {{title: string, unit: string, lines: Line[]}} */
function standingsOf(tournament) {
  if (!tournament) return { title: "No tournament is on", unit: "", lines: [] };
  const { status, standings } = tournament;
  if (status === "cancelled") return { title: "Called off", unit: "", lines: [] };
  if (scoresAreLive(tournament))
    return { title: roundName(tournament), unit: "Live", lines: liveOrder(tournament) };
  const ended = roundsEnded(tournament);
  if (!ended)
    return {
      title: status === "waiting" ? "Lobby" : roundName(tournament),
      unit: plural(standings.length, "player"),
      lines: standings.map((standing) => ({ standing, rank: null, score: null })),
    };
  return {
    title: status === "finished" ? "Final standings" : `After round ${ended}`,
    unit: "Points",
    lines: standings.map((standing) => ({ standing, rank: standing.rank, score: standing.points })),
  };
}

/** @returns {import("../screen/rows.js").Row<Line>} */
function row() {
  const [place, who, total] = [h("b", "medal"), h("span", "who"), counter("total", RUN_MS)];
  const element = h("li", {}, place, who, total.element);
  return {
    element,
    update({ standing: { entrant, player }, rank, score }) {
      set(place, { hidden: rank === null, "data-rank": score ? rank : null });
      redraw(place, rank, () => rank);
      redraw(who, player, () => [silksOf(entrant), nameOf(player)]);
      total.element.hidden = rank === null;
      total.show(score);
    },
  };
}

/** @type {import("../lib/router.js").Page} */
export default async function overlayPage({ query, signal }) {
  await wearStyles(signal);
  const asked = Math.floor(Number(query.get("top")));
  const top = asked > 0 ? Math.min(asked, MAX_TOP) : DEFAULT_TOP;
  const head = h("div", "overlay-head");
  const list = movingRows(
    "sliding",
    "Standings",
    (/** @type {Line} */ line) => line.standing.entrant,
    row,
  );
  const element = h("div", { class: "overlay", "data-title": "Overlay" }, head, list.element);
  /** @type {ReturnType<typeof standingsOf> | null} */
  let shown = null;
  let connected = true;
  let quiet = true;

  function draw() {
    if (!shown) return;
    const { title, lines } = shown;
    const unit = connected ? shown.unit : "Reconnecting…";
    const count = Math.max(1, Math.min(top, Math.floor(innerHeight / LEAST_ROW_PX) - 1));
    set(element, { "--slots": Math.min(count, lines.length) + 1 });
    redraw(head, [title, unit], () => [h("h1", {}, title), h("span", {}, unit)]);
    list.show(lines, count);
  }

  followClub(signal, {
    view({ tournament, last }) {
      shown = standingsOf(tournament ?? last);
      quiet = !tournament || tournament.status === "waiting";
      draw();
    },
    refused(refused) {
      shown = null;
      const mend = refused.reason === "needs_key" && " End this address with ?key= and the key.";
      fill(element, h("h1", "overlay-refusal", refusalText(refused), mend));
    },
    link(now) {
      connected = now;
      draw();
    },
  });
  addEventListener("resize", draw, { signal });
  followReleases(signal, () => quiet);
  return element;
}
