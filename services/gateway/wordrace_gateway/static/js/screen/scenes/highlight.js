// The flag that ends a round, and then the round's best move, played again.

import { fill, h, redraw } from "../../lib/dom.js";
import { points } from "../../lib/format.js";
import { sound } from "../../lib/sound.js";
import { after, sleep } from "../../lib/time.js";
import { gameOf } from "../games.js";
import { nameOf, roundOf, silksOf } from "../parts.js";
import { reads } from "../reads.js";

/** @import { Game, Show } from "../../games/types.js" */

const FLAG_MS = 1400;
// The tables aren't kept waiting for a report that is slow to come.
const PATIENCE_MS = 4000;
const STUDY_MS = 1300;
const HOLD_MS = 2600;
const MAX_LINES = 3;

/** For a game with no replay of its own. @param {Game} view @returns {Required<Show>["replay"]} */
const plainReplay =
  (view) =>
  ({ before, after: seat, move }, signal, tell) => {
    const { element, update } = view.seatView(signal);
    update(before, before.seats[0]);
    const done = sleep(STUDY_MS).then(() => {
      update({ ...before, seats: [seat] }, seat);
      tell({ title: view.moveText(move, seat), detail: "" });
    });
    return { element, done };
  };

/** @type {import("../director.js").MakeScene} */
export function highlight({ key }, tournament, signal) {
  const { id, round } = tournament;
  const { game } = roundOf(tournament);
  const { view, show } = gameOf(game);
  const who = h("p", "replay-who");
  const flag = h("div", "flag-fall", h("h2", {}, `Round ${round} is over`));
  const element = h("div", `highlight-scene ${game}`, flag);
  /** @type {Wire.Highlight | null} */
  let best = null;
  let over = false;

  // The name comes from the standings, which a hidden name, a ban and a void all reach.
  function drawName() {
    if (!best) return;
    const standing = tournament.standings.find(({ entrant }) => entrant === best?.entrant);
    if (standing?.rounds[round - 1]?.score == null) over = true;
    else redraw(who, standing.player, () => [silksOf(standing.entrant), nameOf(standing.player)]);
  }

  async function play() {
    const [report] = await Promise.all([
      reads.round(id, round, key).catch(() => null),
      sleep(FLAG_MS),
    ]);
    const replay = show.replay ?? (view && plainReplay(view));
    if (!report?.highlight?.points || !replay || signal.aborted) return;
    best = report.highlight;
    drawName();
    const lines = h("ol", "replay-lines");
    const total = h("p", "replay-total");
    const replayed = replay(best, signal, ({ title, detail }) => {
      if (signal.aborted) return;
      sound("word", lines.childElementCount);
      lines.append(h("li", {}, h("strong", {}, title), h("span", {}, detail)));
      if (lines.childElementCount > MAX_LINES) lines.firstElementChild?.remove();
    });
    const kicker = h("h2", "kicker", `The round's best ${show.moveNoun ?? "move"}`);
    fill(
      element,
      h("div", "replay-stage", replayed.element),
      h("div", "replay-words", kicker, who, lines, total),
    );
    await replayed.done;
    fill(total, h("b", {}, `+${points(best.points)}`));
    await sleep(HOLD_MS);
  }

  play().finally(() => (over = true));
  after(PATIENCE_MS, signal, () => (over ||= !best));

  return {
    element,
    update(_, now) {
      tournament = now;
      drawName();
    },
    over: () => over,
  };
}
