// Small questions about a club and its code. Everything in this module is pure.

const SHORTEST_ID = 8;

/** Case, spaces and dashes don't count in a code. @param {string} text */
export const tidyCode = (text) => text.replace(/[\s-]/g, "").toUpperCase();

/** What follows `/c/` in an address is a code, or else a club's id. @param {string} text */
export const isCode = (text) => tidyCode(text).length < SHORTEST_ID;

/** @param {Wire.Club} club */
export const clubAddress = (club) => `/c/${club.code ?? club.id}`;

/** @param {{role: Wire.Club["role"]}} club */
export const hosts = ({ role }) => role === "owner" || role === "host";

/** It is under way, or its lobby waits for a host. @param {Wire.TournamentSummary} tournament */
export const isOn = ({ status, starts_at: startsAt }) => status !== "waiting" || !startsAt;

/** @param {{status: Wire.Tournament["status"]}} tournament */
export const isOver = ({ status }) => status === "finished" || status === "cancelled";
