// One match's socket, with the moves that it has yet to confirm.
//
// A move stays in the outbox until it is acknowledged or refused, and is sent again on each new
// socket. Its `n` makes that safe. A refusal also drops the moves queued behind it, because each
// was meant for a letter that would now be another. The device keeps a copy of the outbox, which a
// later page takes up.
//
// A hint is the exception. It changes no letter, and a busy server may refuse it for a long time.
// So it is taken out, and the moves behind it move up.

import { keepPinging } from "../lib/pings.js";
import { after } from "../lib/time.js";
import { fold, ownSeat } from "./fold.js";
import { keepMoves, keptMoves } from "./kept-moves.js";

const RESEND_MS = 600;
const MAX_OUTBOX = 64;
const TRY_AGAIN = ["unavailable", "rate_limited"];
const TOO_LATE = ["match_over", "seat_finished"];
const NO_HINT = "The site is too busy for a hint just now. You haven't been charged, so ask again.";

/** @typedef {Wire.Move extends infer M ? (M extends unknown ? Omit<M, "n"> : never) : never} Intent */

/**
 * @typedef {object} Listener
 * @property {(match: Wire.Match, pending: Wire.Move[]) => void} state `pending` are not in `match` yet
 * @property {(connected: boolean) => void} link
 * @property {(error: Wire.Error) => void} refusal
 * @property {() => void} full the outbox has no room for a move
 */

/** @param {string} id @param {AbortSignal} signal @param {Listener} on */
export function connect(id, signal, on) {
  /** @type {Wire.Match | null} */
  let match = null;
  /** @type {Wire.Move[]} */
  let outbox = [];
  // Sent on this socket and not answered. An answer to a `stale` one has been overtaken.
  /** @type {{n: number, stale: boolean}[]} */
  let unanswered = [];
  // This socket has had its snapshot.
  let synced = false;
  // New moves go out at once.
  let flowing = false;
  /** Whose moves the outbox holds. @type {string | undefined} */
  let playerId;
  let kept = false;

  const movesMade = () => (match && ownSeat(match)?.moves) ?? 0;
  const pending = () => outbox.filter((move) => move.n >= movesMade());
  const publish = () => match && on.state(match, pending());

  /** @param {Wire.Move[]} moves */
  function setOutbox(moves) {
    outbox = moves;
    if (playerId) kept = keepMoves(id, playerId, moves);
  }

  function takeUpKeptMoves() {
    const seated = match && ownSeat(match)?.player.id;
    if (!seated || seated === playerId) return;
    playerId = seated;
    setOutbox(keptMoves(id, playerId).slice(0, MAX_OUTBOX));
    flowing = false;
  }

  /** @param {Wire.Move} move */
  function transmit(move) {
    unanswered.push({ n: move.n, stale: false });
    socket.send(move);
  }

  function flush() {
    if (flowing || !synced || unanswered.some((sent) => !sent.stale)) return;
    // The move stored under such an `n` may be another tab's, so the rest wait for the answer.
    const doubtful = outbox.filter((move) => move.n < movesMade());
    flowing = !doubtful.length;
    (flowing ? outbox : doubtful).forEach(transmit);
  }

  /** @param {Wire.Move} hint */
  function withdraw(hint) {
    const others = outbox.filter((move) => move !== hint);
    setOutbox(others.map((move) => (move.n > hint.n ? { ...move, n: move.n - 1 } : move)));
    flowing = false;
    flush();
    publish();
  }

  /** @param {Wire.Ack | Wire.Error} frame */
  function answered(frame) {
    const index = unanswered.findIndex((sent) => sent.n === frame.n);
    const [sent] = index < 0 ? [] : unanswered.splice(index, 1);
    if (sent?.stale) return;
    if (frame.type === "ack") {
      setOutbox(outbox.filter((move) => move.n > frame.n));
      // The move is stored, but the frame that showed it was lost.
      if (frame.n >= movesMade()) socket.reopen();
      else flush();
      return;
    }
    const lost = sent && TOO_LATE.includes(frame.code) ? outbox.length : 0;
    const passing = TRY_AGAIN.includes(frame.code);
    if (sent) for (const later of unanswered) later.stale = true;
    const refused = sent && outbox.find((move) => move.n === frame.n);
    if (refused?.type === "hint" && frame.code === "rate_limited" && refused.n >= movesMade()) {
      withdraw(refused);
      on.refusal({ ...frame, detail: NO_HINT });
    } else if (sent && passing) {
      flowing = false;
      after(RESEND_MS, signal, flush);
    } else if (sent) {
      setOutbox([]);
      flush();
      publish();
    }
    const late = `The game ended before your last ${lost > 1 ? `${lost} moves` : "move"} arrived.`;
    if (!passing) on.refusal(lost ? { ...frame, detail: late } : frame);
  }

  function reset() {
    synced = flowing = false;
    unanswered = [];
  }

  const socket = keepPinging(`/matches/${encodeURIComponent(id)}/ws`, signal, {
    up: reset,
    down() {
      reset();
      on.link(false);
    },
    /** @param {Wire.Frame} frame */
    frame(frame) {
      const before = match;
      match = fold(match, frame);
      if (frame.type === "ack" || frame.type === "error") answered(frame);
      if (frame.type === "snapshot") {
        const [wasSynced, wasPlayer] = [synced, playerId];
        synced = true;
        takeUpKeptMoves();
        if (!wasSynced) on.link(true);
        if (!wasSynced || playerId !== wasPlayer) flush();
      }
      if (match !== before) publish();
    },
  });

  return {
    /** The caller has changed, so the socket must be theirs. */
    reopen: socket.reopen,
    /** The outbox would outlive this page. */
    isKept: () => kept,
    /** @param {Intent} intent */
    send(intent) {
      if (outbox.length >= MAX_OUTBOX) return on.full();
      const n = Math.max(movesMade(), (outbox.at(-1)?.n ?? -1) + 1);
      const move = { ...intent, n };
      setOutbox([...outbox, move]);
      if (flowing) transmit(move);
      publish();
    },
  };
}
