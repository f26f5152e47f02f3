// How players and seats are shown.

import { h } from "../lib/dom.js";

/** @param {Wire.Player} player */
export const playerName = (player) =>
  h("span", "name", h("bdi", {}, player.name), player.bot && h("span", "tag", "Bot"));

// The gateway's name for anyone erased or banned, which no player can take. They have no profile.
const FORMER_NAME = "Former player";

/** @param {Wire.Player} player */
export const isFormer = ({ name }) => name === FORMER_NAME;

/** @param {Wire.Player} player */
export const playerLink = (player) =>
  isFormer(player)
    ? h("span", "player former", playerName(player))
    : h("a", { class: "player", href: `/p/${player.id}` }, playerName(player));

/** A seat's racing silks. Each has its own pattern as well as its own colour. @param {number} seat */
export const silks = (seat) => h("span", `silks seat-${seat}`);

/** @param {string} name @param {import("../lib/dom.js").Child} value */
export const figure = (name, value) => h("div", "figure", h("dt", {}, name), h("dd", {}, value));
