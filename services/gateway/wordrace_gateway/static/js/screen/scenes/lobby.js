// Before the first round: the way in, and the players as they arrive.

import { h, pulse, redraw, set } from "../../lib/dom.js";
import { points } from "../../lib/format.js";
import { siteName } from "../../lib/site.js";
import { sound } from "../../lib/sound.js";
import { msUntil } from "../../lib/time.js";
import { loopbackNote } from "../../ui/loopback.js";
import { crowd } from "../crowd.js";
import { codeTiles, programme, qrCode, timeLeft, withoutCode } from "../parts.js";

// With more players than this, the way in gives up some of its room.
const PACKED = 60;

/** @param {import("../feed.js").View} view */
function invitation(view) {
  const { code, club } = view;
  if (!code)
    return h("div", "lobby-plain", h("h2", {}, "Get ready to race"), h("p", {}, withoutCode(view)));
  const verb = club.closed ? "Members only: go to " : "Go to ";
  const ask = h("h2", {}, verb, h("strong", {}, siteName()), " and type");
  return [h("div", "lobby-code", ask, codeTiles(code), loopbackNote()), qrCode(code)];
}

/** @param {Wire.Tournament} tournament @param {number} count */
function startText({ starts_at: start }, count) {
  if (start) return msUntil(start) > 0 ? ["Starts in", timeLeft(start)] : ["Starting…"];
  return [count < 2 ? "A round needs two players" : "Waiting for the host to start"];
}

/** @type {import("../director.js").MakeScene} */
export function lobby(_, { rounds }, signal) {
  const wayIn = h("div", "lobby-way-in");
  const tally = h("p", "lobby-tally");
  const start = h("p", "lobby-start");
  const names = crowd(signal);
  const element = h(
    "div",
    "lobby-scene",
    wayIn,
    h("div", "lobby-line", tally, start),
    names.element,
  );
  let count = Infinity;

  return {
    element,
    foot: programme(rounds),
    update(view, { standings }) {
      const players = standings.filter(({ away }) => !away);
      if (players.length > count) {
        sound("word");
        pulse(tally);
      }
      count = players.length;
      set(element, { "data-packed": count > PACKED });
      redraw(wayIn, [view.code, view.codeReplaced, view.club.closed], () => invitation(view));
      redraw(tally, count, () =>
        count
          ? [h("b", {}, points(count)), count === 1 ? " player" : " players"]
          : "Nobody is in yet",
      );
      names.show(players);
    },
    tick(_, tournament) {
      const [words, time] = startText(tournament, count);
      redraw(start, [words, time], () => [words, time && [" ", h("b", { role: "timer" }, time)]]);
    },
  };
}
