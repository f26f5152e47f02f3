// The player's own Suit Spell seat: the deal, the rail and the readout.

import { announce, dropToast, toast } from "../../lib/announce.js";
import { api } from "../../lib/api.js";
import { h, redraw, set, shake, unseen } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { onKeys } from "../../lib/keys.js";
import { tagName } from "../../lib/rules.js";
import { sound } from "../../lib/sound.js";
import { button, confirm, dialog } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { handsTable } from "../../ui/layout.js";
import { cardBack, cardFace } from "./cards.js";
import { outcome, playList } from "./plays.js";
import { createReader, scriptedReader } from "./readout.js";
import { playSum, tables } from "./tables.js";

/** @param {Wire.Seat} before @param {Wire.Seat} now */
function announceMove(before, now) {
  const play = now.plays?.[before.plays?.length ?? 0];
  if (play) {
    sound("word");
    announce(`${play.word} scores ${play.score}. ${plural(now.plays_left ?? 0, "play")} left.`);
  }
  if (now.vowels !== before.vowels)
    announce(`The best word has ${plural(now.vowels ?? 0, "vowel")}.`);
  if (now.max_score !== before.max_score) announce(`The maximum is ${now.max_score}.`);
}

/** @type {import("../types.js").Game["playerView"]} */
export function playerView(send, signal, script) {
  const { cards: dealSize, shortest_play: shortest, hints, hands } = tables();
  /** @type {Wire.Match} */
  let match;
  /** @type {Wire.Seat} */
  let seat;
  /** @type {Wire.Move[]} */
  let pending = [];
  /** @type {number[]} */
  let rail = [];
  /** @type {number[]} */
  let lastSent = [];
  // A control that was tapped keeps the focus, but unlike one reached by Tab it doesn't take Enter.
  let tapped = false;

  const read = script
    ? scriptedReader(script.plays ?? [])
    : createReader((cards) => api.preview(match.id, { cards: cards.join(",") }), draw, signal);
  const plays = h("div", "play-box");
  const readout = h("div", { class: "readout", role: "status" });
  const railBox = h("div", {
    class: "rail",
    role: "group",
    "aria-label": "Rail",
    onclick: tapRail,
  });
  const hand = h("div", { class: "hand", role: "group", "aria-label": "Your cards" });
  const playButton = button("primary play", "Play", play);
  const hintBox = h("div", "hints");
  const handsButton = button("small", "Hands", () =>
    dialog("Hands", h("p", {}, "A play scores its length × its hand."), handsTable(hands)),
  );
  const table = h(
    "div",
    "card-table",
    plays,
    readout,
    railBox,
    hand,
    h(
      "div",
      "moves",
      button("", "Clear", () => lay([])),
      playButton,
      button("", "Done", done),
    ),
    hintBox,
  );
  table.addEventListener("pointerdown", () => (tapped = true));
  const locked = h("div", { class: "panel", tabindex: 0 });

  const deal = () => match.deal ?? [];
  const reading = () =>
    live() && rail.length >= shortest ? read(rail, seat.hints_taken?.length ?? 0) : null;
  const playsLeft = () =>
    (seat.plays_left ?? 0) - pending.filter((move) => move.type === "play").length;
  const live = () =>
    match.status === "playing" &&
    !seat.finished &&
    playsLeft() > 0 &&
    !pending.some((move) => move.type === "done");

  /** @param {number[]} cards */
  function lay(cards) {
    if (!live()) return;
    if (cards.length > rail.length) sound("drop", 2 * cards.length);
    rail = cards;
    dropToast();
    draw();
  }

  /** @param {number} index */
  const toggle = (index) =>
    lay(rail.includes(index) ? rail.filter((each) => each !== index) : [...rail, index]);

  /** @param {MouseEvent} event */
  function tapRail({ target }) {
    const card = target instanceof Element && target.closest("button");
    if (card) toggle(Number(card.dataset.card));
    else lay(rail.slice(0, -1));
  }

  function play() {
    // The rail empties at once, so a second tap finds nothing to play.
    if (!live() || !rail.length) return;
    if (rail.length < shortest || reading()?.valid === false) {
      shake(railBox);
      sound("refuse");
      return toast(
        rail.length < shortest
          ? `A play needs ${shortest} cards or more.`
          : "That is not a word. It cost you nothing.",
      );
    }
    [lastSent, rail] = [rail, []];
    send({ type: "play", cards: lastSent });
  }

  function done() {
    const effect =
      seat.score == null
        ? "You have made no play, so you'll have no score."
        : `Your score of ${seat.score} will stand.`;
    if (live())
      confirm("Lock this deal?", effect, "Lock it", () => live() && send({ type: "done" }));
  }

  /** @param {(typeof hints)[number]} hint */
  function hintControl({ id, name, cost, description }) {
    if (seat[id] != null) return h("p", "hint-given", `${name}: `, h("b", {}, seat[id]));
    const take = () =>
      live() &&
      !pending.some((move) => move.type === "hint" && move.hint === id) &&
      send({ type: "hint", hint: id });
    const text = `${description} It takes ${plural(cost, "point")} off every play of this deal.`;
    return button(
      "small",
      [icon("bulb"), `${name} −${cost}`],
      () => live() && confirm(`${name} hint`, text, `Take it for ${cost}`, take),
    );
  }

  function drawReadout() {
    const word = rail.map((index) => deal()[index].letter).join("");
    const known = reading();
    set(readout, { "data-valid": known && String(known.valid) });
    const repeated = seat.plays?.some((made) => `${made.cards}` === `${rail}`);
    redraw(readout, [word, known, repeated], () => {
      if (!word)
        return h("p", "prompt", "Tap or type cards to spell a word. The poker hand multiplies it.");
      let verdict = word.length < shortest || script ? "Keep going" : "Checking…";
      if (known)
        verdict = known.valid
          ? playSum(known, seat.hints_taken)
          : `Not a word · ${tagName("suit_spell", known.hand)}`;
      if (repeated) verdict = "Played already, with these cards";
      return [
        h(
          "div",
          {},
          h("strong", { translate: "no" }, word, known && icon(known.valid ? "check" : "close")),
          h("p", {}, verdict),
        ),
        known?.valid && h("b", {}, known.score),
      ];
    });
  }

  function draw() {
    table.hidden = seat.finished;
    locked.hidden = !seat.finished;
    redraw(locked, seat.finished && match, () => seat.finished && outcome(match, seat));
    redraw(plays, [seat.plays, seat.plays_left], () => playList(seat));
    redraw(hintBox, [seat.vowels, seat.max_score], () => [...hints.map(hintControl), handsButton]);
    redraw(hand, deal(), () =>
      deal().length
        ? deal().map((card, index) =>
            h(
              "button",
              { type: "button", "--index": index, onclick: () => toggle(index) },
              cardFace(card),
            ),
          )
        : Array.from({ length: dealSize }, cardBack),
    );
    for (const [index, card] of hand.querySelectorAll("button").entries())
      card.ariaPressed = String(rail.includes(index));
    redraw(railBox, rail, () =>
      Array.from({ length: dealSize }, (_, place) => {
        const card = deal()[rail[place]];
        if (!card) return h("span", "space");
        return h(
          "button",
          { type: "button", "data-card": rail[place] },
          unseen("Take back "),
          cardFace(card),
        );
      }),
    );
    drawReadout();
  }

  onKeys(signal, (key, { target, repeat }) => {
    const typed = deal().findIndex(
      (card, index) => card.letter.toLowerCase() === key && !rail.includes(index),
    );
    const control = target instanceof Element && target.closest("a, button");
    if (key === "tab") tapped = false;
    if (key === "enter" && (!control || (tapped && table.contains(control)))) play();
    else if (key === "backspace") lay(rail.slice(0, -1));
    else if (key === "escape") lay([]);
    else if (repeat) return false;
    else if (typed >= 0) toggle(typed);
    else if (deal()[Number(key) - 1]) toggle(Number(key) - 1);
    else return false;
    // After typing, Enter plays the word, whatever was tapped before.
    playButton.focus({ focusVisible: false });
    return true;
  });

  return {
    element: h("div", "suit-spell-seat", table, locked),
    settled: async () => {},
    refused({ code }) {
      if (["not_a_word", "play_repeated"].includes(code) && !rail.length) rail = lastSent;
      draw();
      shake(railBox);
    },
    update(nowMatch, now, nowPending) {
      if (seat) announceMove(seat, now);
      [match, seat, pending] = [nowMatch, now, nowPending];
      draw();
    },
  };
}
