// The moderators' routes. Each is named once here, with its type.

import { get, post } from "../lib/api.js";

/** @typedef {Pick<Wire.NewAction, "player_id" | "club_id" | "match_id">} About */

const part = encodeURIComponent;

export const admin = {
  /** @type {() => Promise<Wire.Status>} */
  status: () => get("/admin/status"),
  /** @type {() => Promise<Wire.Activity>} */
  activity: () => get("/admin/activity"),
  /** @type {(q: string) => Promise<Wire.Found>} */
  search: (q) => get("/admin/search", { q }),
  /** @type {(cursor: string | null) => Promise<Wire.ReportList>} */
  reports: (cursor) => get("/admin/reports", { cursor }),
  /** @type {(cursor: string | null) => Promise<Wire.HeldList>} */
  held: (cursor) => get("/admin/held", { cursor }),
  /** @type {(id: string) => Promise<Wire.PlayerPage>} */
  player: (id) => get(`/admin/players/${part(id)}`),
  /** The server records each reading. @type {(id: string) => Promise<Wire.ClubPage>} */
  club: (id) => get(`/admin/clubs/${part(id)}`),
  /** @type {(id: string) => Promise<Wire.Evidence>} */
  evidence: (id) => get(`/admin/matches/${part(id)}`),
  /** @type {(about: About, cursor: string | null) => Promise<Wire.ActionList>} */
  actions: (about, cursor) => get("/admin/actions", { ...about, cursor }),
  /** @type {(body: Wire.NewAction) => Promise<Wire.Action>} */
  act: (body) => post("/admin/actions", body),
  /** @type {(id: number) => Promise<Wire.Action>} */
  undo: (id) => post(`/admin/actions/${id}/undo`),
};
