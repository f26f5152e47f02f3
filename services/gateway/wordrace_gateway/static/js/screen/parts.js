// Small pieces that several scenes share.

import { gameTitle } from "../games/catalog.js";
import { h, set } from "../lib/dom.js";
import { clockText, plural } from "../lib/format.js";
import { msUntil } from "../lib/time.js";

/** @import { View } from "./feed.js" */

const SILKS = 8;
const QR_RETRY_MS = 5000;
const HOUR_MS = 3_600_000;
// Most letters of these scripts are twice as wide as Latin ones, and so are the widest of those.
const WIDE = /[\u1100-\u11ff\u2e80-\ud7ff\uff00-\uffef\p{Extended_Pictographic}MW]/gu;
// So, a little, are capitals and the letters that come from the device's own fonts.
const BROAD = /[A-Z\u0100-\uffff]/g;

/** The class that gives an entrant's colour as `--silk`. @param {number} entrant */
export const colourOf = (entrant) => `seat-${entrant % SILKS}`;

/** Colours and patterns are crossed, so the first 64 entrants all differ. @param {number} entrant */
export const silksOf = (entrant) =>
  h(
    "span",
    `jockey ${colourOf(entrant)}`,
    h("span", `silks seat-${(entrant + Math.floor(entrant / SILKS)) % SILKS}`),
  );

/** About how many letters wide it is, for the styles to size it by. @param {string} text */
export const widthOf = (text) =>
  [...text].length +
  0.7 * (text.match(WIDE)?.length ?? 0) +
  0.25 * (text.match(BROAD)?.length ?? 0);

/** @param {Wire.Player} player */
export function nameOf({ name, bot }) {
  const element = h("span", "name", h("bdi", {}, name), bot && h("span", "tag", "Bot"));
  set(element, { "--letters": widthOf(name) + (bot ? 3 : 0) });
  return element;
}

/** @param {string} code */
export const codeTiles = (code) =>
  h(
    "p",
    { class: "show-code", translate: "no" },
    [...code].map((letter, index) => h("b", { "--index": index }, letter)),
  );

/** @param {string} code */
export function qrCode(code) {
  const src = `/api/v1/club-codes/${code}/qr.svg`;
  const image = h("img", { class: "show-qr", src, alt: "QR code of the link to join" });
  // It may have been asked for during an outage.
  image.onerror = () => setTimeout(() => image.isConnected && set(image, { src }), QR_RETRY_MS);
  return image;
}

/** What to say of joining when the code can't be shown. @param {View} view */
export const withoutCode = ({ codeReplaced }) =>
  codeReplaced
    ? "The club has a new code. Ask a host for it."
    : "Members join from the club's page.";

/** A clock for the last hour, and words before that. @param {string} moment */
export function timeLeft(moment) {
  const ms = msUntil(moment);
  if (ms < HOUR_MS) return clockText(ms);
  const [hours, minutes] = [Math.floor(ms / HOUR_MS), Math.floor((ms % HOUR_MS) / 60_000)];
  if (hours < 24) return `${hours} h ${minutes} min`;
  return `${plural(Math.floor(hours / 24), "day")} ${hours % 24} h`;
}

/** The latest round to have started. @param {Wire.Tournament} tournament */
export const roundOf = ({ rounds, round }) => rounds[round - 1];

/** @param {Wire.Tournament} tournament */
export const roundName = ({ rounds, round }) => `Round ${round} of ${rounds.length}`;

/** The rounds, with each run of like ones as one. @param {{game: string, level: string}[]} rounds */
export function programme(rounds) {
  const titles = rounds.map(gameTitle);
  const starts = [...titles.keys()].filter((index) => titles[index] !== titles[index - 1]);
  return h(
    "ol",
    { class: "programme", "aria-label": "Rounds", "--count": starts.length },
    starts.map((first, run) => {
      const last = starts[run + 1] ?? titles.length;
      const numbers = last > first + 1 ? `${first + 1}–${last}` : last;
      return h("li", rounds[first].game, h("b", {}, numbers), titles[first]);
    }),
  );
}
