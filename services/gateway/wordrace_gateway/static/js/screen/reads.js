// All that a screen asks of the API. Each read can carry the screen key, and none writes.

import { get } from "../lib/api.js";

/** @typedef {string | null} Key */

const part = encodeURIComponent;

export const reads = {
  /** @type {(code: string, key: Key) => Promise<Wire.ClubPreview>} */
  preview: (code, key) => get(`/club-codes/${part(code)}`, { key }),
  /** @type {(id: string, key: Key) => Promise<Wire.Club>} */
  club: (id, key) => get(`/clubs/${part(id)}`, { key }),
  /** @type {(id: string, key: Key) => Promise<Wire.Season>} */
  season: (id, key) => get(`/clubs/${part(id)}/season`, { key }),
  /** @type {(id: string, key: Key) => Promise<Wire.Tournament>} */
  tournament: (id, key) => get(`/tournaments/${part(id)}`, { key }),
  /** @type {(id: string, round: number, key: Key) => Promise<Wire.RoundReport>} */
  round: (id, round, key) => get(`/tournaments/${part(id)}/rounds/${round}`, { key }),
};
