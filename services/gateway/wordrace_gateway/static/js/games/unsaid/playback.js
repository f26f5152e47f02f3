// Plays a seat's drops on a board, step by step, without ever holding up the next one.
//
// The board shows three layers in each column: the tiles as far as the animation has got, then the
// drops that the server has confirmed, then those that it has not. A later drop always lies above
// an earlier one, so it simply falls when the words below it clear.

import { sleep } from "../../lib/time.js";
import { FALL_MS, createBoard } from "./board.js";
import { afterStep, followsByOneDrop, markTiles, reconcile, undropped } from "./position.js";

/** @import { EarlyDrop, Tile } from "./position.js" */
/** @typedef {{column: number, tile: Tile}} Landed */

const LIT_MS = 520;
const CLEAR_MS = 240;
const MAX_BACKLOG = 24;

/**
 * @param {AbortSignal} signal
 * @param {{step?: (step: Wire.Step) => void, drop?: (result: Wire.DropResult) => void}} on called as each is played
 */
export function createPlayback(signal, on) {
  const board = createBoard();
  /** @type {Tile[][]} */
  let settled = [];
  /** @type {(Landed & {result: Wire.DropResult})[]} */
  let backlog = [];
  /** @type {Map<number, Landed>} */
  let early = new Map();
  /** @type {Map<Tile, "fresh" | "repeat">} */
  let lit = new Map();
  /** @type {Map<Tile, "waiting" | "repeat">} */
  let staying = new Map();
  /** @type {Wire.Seat | null} */
  let latest = null;
  /** @type {{done: Promise<void>, cut: boolean} | null} */
  let run = null;

  /** @param {Landed[]} above */
  const stacked = (above) =>
    settled.map((tiles, column) => [
      ...tiles,
      ...above.filter((each) => each.column === column).map((each) => each.tile),
    ]);
  const draw = (still = false) =>
    board.show({ columns: stacked([...backlog, ...early.values()]), lit, staying, still });

  /** @param {{cut: boolean}} own */
  async function play(own) {
    /** Hurries when drops are waiting. @param {number} ms */
    const cutDuring = async (ms) => {
      await sleep(ms / Math.min(4, 1 + backlog.length / 2));
      return own.cut || signal.aborted;
    };
    for (let drop; (drop = backlog.shift());) {
      settled = stacked([drop]);
      for (const [index, step] of drop.result.steps.entries()) {
        if (await cutDuring(index ? CLEAR_MS : FALL_MS)) return;
        lit = markTiles(settled, step.words, "fresh");
        on.step?.(step);
        draw();
        if (await cutDuring(LIT_MS)) return;
        settled = afterStep(settled, step);
        draw();
      }
      on.drop?.(drop.result);
    }
    own.cut = true;
    settled = reconcile(settled, latest?.columns ?? []);
    staying = markTiles(settled, latest?.staying ?? [], "waiting");
    draw();
  }

  return {
    element: board.element,
    settled: async () => run?.done,
    /** @param {Wire.Seat} seat @param {EarlyDrop[]} [drops] those that the server has yet to confirm */
    update(seat, drops = []) {
      const before = latest;
      const wasEarly = early;
      latest = seat;
      early = new Map();
      for (const { left, column, letter } of drops) {
        early.set(left, {
          column,
          tile: Object.assign(wasEarly.get(left)?.tile ?? {}, { letter }),
        });
        wasEarly.delete(left);
      }
      const idle = !run || run.cut;
      if (before && seat.last && backlog.length < MAX_BACKLOG && followsByOneDrop(before, seat)) {
        const tile = Object.assign(wasEarly.get(undropped(seat))?.tile ?? {}, {
          letter: seat.last_letter ?? "",
        });
        backlog.push({ column: seat.last_column ?? 0, tile, result: seat.last });
        if (idle) {
          const own = { cut: false, done: Promise.resolve() };
          run = own;
          own.done = play(own);
        }
      } else if (idle || !before || undropped(before) !== undropped(seat)) {
        // Moves were missed, or a replay was scrubbed: go straight to the server's board.
        if (run) run.cut = true;
        settled = reconcile(stacked([...backlog, ...wasEarly.values()]), seat.columns ?? []);
        staying = markTiles(settled, seat.staying ?? [], "waiting");
        backlog = [];
        lit = new Map();
      }
      draw(!before);
    },
  };
}
