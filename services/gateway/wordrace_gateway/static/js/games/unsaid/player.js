// The player's own Unsaid seat: the tray, the board and its controls.

import { announce, toast } from "../../lib/announce.js";
import { h, redraw, set, shake, unseen } from "../../lib/dom.js";
import { points } from "../../lib/format.js";
import { onKeys } from "../../lib/keys.js";
import { sound } from "../../lib/sound.js";
import { icon } from "../../ui/icons.js";
import { looseTile, rowsText } from "./board.js";
import { comboCard, dropSum, dropText, stayingText, stepSum } from "./combo.js";
import { createNotes } from "./notes.js";
import { createPlayback } from "./playback.js";
import { FACE_DOWN, predict } from "./position.js";
import { tables } from "./tables.js";

/** @param {Wire.Seat} before @param {Wire.Seat} now */
function announceMove(before, now) {
  const next = now.current
    ? `Next: ${now.current}, then ${[...(now.queue ?? "")].join(" ") || "no more"}.`
    : "";
  if (now.moves === before.moves) {
    if (now.current && !before.current) announce(next);
  } else if (now.hint != null) {
    announce(`Hint: column ${now.hint + 1}.`);
  } else if (now.last) {
    const scored = now.last.steps.length
      ? `${dropText(now.last)} Score ${points(now.score)}. `
      : "";
    announce(`${now.last_letter} in column ${(now.last_column ?? 0) + 1}. ${scored}${next}`);
  } else if (!now.finished) {
    announce(`Holding ${now.held}. ${next}`);
  }
}

/** @type {import("../types.js").Game["playerView"]} */
export function playerView(send, signal) {
  const { size, queue: queueLength } = tables();
  /** @type {Wire.Seat | null} */
  let seat = null;
  /** @type {ReturnType<typeof predict>} */
  let ahead;
  let live = false;
  let heldChosen = false;

  const combo = comboCard("Tap a column to drop the letter. Spell words across or down.");
  const notes = createNotes();
  const playback = createPlayback(signal, {
    step(step) {
      combo.show(stepSum(step));
      sound("word", 2 * step.chain - 2);
    },
    drop: (result) => combo.show(dropSum(result)),
  });
  const columns = Array.from({ length: size }, (_, column) =>
    h("button", {
      class: "column",
      type: "button",
      "data-key": column + 1,
      onclick: () => drop(column),
    }),
  );
  const rows = unseen();
  const queue = h("div", { class: "queue", role: "img" });
  const slot = h("button", { class: "tool hold", type: "button", onclick: hold });
  const hint = h("button", { class: "tool hint", type: "button", onclick: askHint });
  playback.element.append(
    h("div", { class: "columns", role: "group", "aria-label": "Columns" }, columns),
    rows,
  );

  const usingHeld = () => ahead.held != null && (heldChosen || ahead.lettersLeft === 0);

  /** @param {HTMLElement} control @param {string} reason */
  function refuse(control, reason) {
    shake(control);
    sound("refuse");
    toast(reason);
  }

  /** @param {number} column */
  function drop(column) {
    if (!live || (!ahead.lettersLeft && !ahead.held)) return;
    if (ahead.columns[column].length >= size)
      return refuse(playback.element, `Column ${column + 1} is full.`);
    const held = usingHeld();
    heldChosen = false;
    sound("drop");
    send(held ? { type: "drop", column, held } : { type: "drop", column });
  }

  function hold() {
    if (!live) return;
    if (ahead.held) {
      heldChosen = !heldChosen;
      announce(
        usingHeld() ? `The held ${ahead.held} drops next.` : `${ahead.letters[0]} drops next.`,
      );
      draw();
    } else if (!ahead.holds) refuse(slot, "You have no holds left.");
    else if (ahead.lettersLeft) send({ type: "hold" });
  }

  function askHint() {
    if (!live || ahead.hintAsked || !ahead.lettersLeft) return;
    if (ahead.hint != null) announce(`Hint: column ${ahead.hint + 1}.`);
    else if (!ahead.hints) refuse(hint, "You have no hints left.");
    else send({ type: "hint" });
  }

  function draw() {
    const { held, holds, hints, lettersLeft } = ahead;
    const letters = Array.from(
      { length: Math.min(lettersLeft, queueLength + 1) },
      (_, index) => ahead.letters[index] ?? FACE_DOWN,
    );
    const dropping = usingHeld() ? held : letters[0];
    set(queue, {
      "aria-label": `Letters: ${letters.join(" ")}. ${points(lettersLeft)} left.`,
      "data-waiting": usingHeld(),
    });
    redraw(queue, [letters, lettersLeft], () => [
      letters.map(looseTile),
      h("small", {}, h("b", {}, points(lettersLeft)), " left"),
    ]);
    set(slot, {
      "aria-pressed": held ? usingHeld() : null,
      "aria-disabled": !live || (!held && !holds),
    });
    redraw(slot, [held, holds], () => [
      held ? looseTile(held) : h("span", "socket"),
      h(
        "small",
        {},
        held ? ["Use", unseen(` held ${held}`)] : "Hold",
        " ",
        h("b", {}, `×${holds}`),
      ),
    ]);
    set(hint, { "aria-disabled": !live || !hints, "aria-busy": ahead.hintAsked || null });
    redraw(hint, hints, () => [
      h("span", "socket", icon("bulb")),
      h("small", {}, "Hint ", h("b", {}, `×${hints}`)),
    ]);
    for (const [column, control] of columns.entries()) {
      const text = ahead.columns[column] ?? "";
      const hinted = ahead.hint === column;
      set(control, {
        "aria-label": `Column ${column + 1}${hinted ? ", hinted" : ""}: ${[...text].reverse().join(" ") || "empty"}`,
        "aria-disabled": !live || text.length >= size,
        "data-next": dropping,
        "data-hinted": hinted,
        "--row": text.length,
      });
      redraw(control, hinted, () => hinted && icon("down"));
    }
    rows.textContent = rowsText(ahead.columns);
  }

  onKeys(signal, (key, event) => {
    const focused = columns.findIndex((control) => control === document.activeElement);
    const step = { arrowleft: -1, arrowright: 1 }[key];
    if (step) columns[focused < 0 ? size >> 1 : (focused + step + size) % size].focus();
    else if (event.repeat) return focused >= 0 && key === "enter";
    else if (key === "arrowdown" && focused >= 0) drop(focused);
    else if (columns[Number(key) - 1]) drop(Number(key) - 1);
    else if (key === "h") hold();
    else if (key === "t" && !hint.hidden) askHint();
    else return false;
    return true;
  });

  return {
    element: h(
      "div",
      "unsaid-seat",
      combo.element,
      h("div", "tray", slot, queue, hint),
      playback.element,
      notes.element,
    ),
    settled: playback.settled,
    refused: () => shake(playback.element),
    update(match, now, pending) {
      if (seat) announceMove(seat, now);
      else if (now.last?.steps.length) combo.show(dropSum(now.last) ?? stepSum(now.last.steps[0]));
      const stays = seat && stayingText(match, seat, now);
      if (stays) announce(stays);
      if (stays && !now.last?.steps.length) combo.say(stays);
      else if (!now.staying?.length) combo.unsay();
      if (now.finished) combo.finish();
      seat = now;
      ahead = predict(now, pending);
      live = match.status === "playing" && !ahead.finished;
      hint.hidden = !tables().levels.find((level) => level.id === match.level)?.hints[match.mode];
      playback.update(now, ahead.drops);
      notes.update(match, now);
      draw();
    },
  };
}
