// The routes of clubs and tournaments. Each is named once here, with its type.

import { get, post, request } from "../lib/api.js";

const part = encodeURIComponent;
/** @param {string} id */
const club = (id) => `/clubs/${part(id)}`;
/** @param {string} id */
const tournament = (id) => `/tournaments/${part(id)}`;

export const clubs = {
  /** @type {(body: Wire.NewClub) => Promise<Wire.Club>} */
  create: (body) => post("/clubs", body),
  /** @type {(code: string) => Promise<Wire.ClubPreview>} */
  lookUp: (code) => get(`/club-codes/${part(code)}`),
  /** @type {(code: string) => Promise<Wire.Club>} */
  join: (code) => post("/clubs/join", { code }),
  /** @type {() => Promise<Wire.ClubList>} */
  mine: () => get("/me/clubs"),
  /** @type {(id: string) => Promise<Wire.Club>} */
  read: (id) => get(club(id)),
  /** @type {(id: string, body: Wire.ClubChange) => Promise<Wire.Club>} */
  change: (id, body) => request("PATCH", club(id), body),
  /** @type {(id: string, what: "code" | "screen-key") => Promise<Wire.Club>} */
  replace: (id, what) => post(`${club(id)}/${what}`),
  /** @type {(id: string) => Promise<Wire.Members>} */
  members: (id) => get(`${club(id)}/members`),
  /** @type {(id: string, playerId: string, body: Wire.MemberChange) => Promise<Wire.Members>} */
  changeMember: (id, playerId, body) => request("PATCH", `${club(id)}/members/${playerId}`, body),
  /** @type {(id: string, playerId: string) => Promise<null>} */
  remove: (id, playerId) => request("DELETE", `${club(id)}/members/${playerId}`),
  /** @type {(id: string, playerId: string) => Promise<null>} */
  allowBack: (id, playerId) => request("DELETE", `${club(id)}/removed/${playerId}`),
  /** @type {(id: string, game: string, level: string, date: string) => Promise<Wire.ClubDay>} */
  daily: (id, game, level, date) => get(`${club(id)}/daily/${game}/${level}`, { date }),
  /** @type {(id: string, season: number | null) => Promise<Wire.Season>} */
  season: (id, season) => get(`${club(id)}/season`, { season }),
  /** @type {(id: string) => Promise<Wire.Season>} */
  newSeason: (id) => post(`${club(id)}/season`),
  /** @type {(id: string, cursor: string | null) => Promise<Wire.TournamentList>} */
  past: (id, cursor) => get(`${club(id)}/tournaments`, { cursor }),
};

export const tournaments = {
  /** @type {(clubId: string, body: Wire.NewTournament) => Promise<Wire.Tournament>} */
  create: (clubId, body) => post(`${club(clubId)}/tournaments`, body),
  /** @type {(limit: number) => Promise<Wire.TournamentList>} */
  listed: (limit) => get("/tournaments", { limit }),
  /** @type {(id: string) => Promise<Wire.Tournament>} */
  read: (id) => get(tournament(id)),
  /** @type {(id: string, verb: "join" | "leave" | "end" | "stop-repeat" | "again") => Promise<Wire.Tournament>} */
  act: (id, verb) => post(`${tournament(id)}/${verb}`),
  /** @type {(id: string, verb: "start" | "cut", round: number) => Promise<Wire.Tournament>} */
  order: (id, verb, round) => post(`${tournament(id)}/${verb}`, { round }),
  /** @type {(id: string, emoji: Wire.Reaction["emoji"]) => Promise<null>} */
  react: (id, emoji) => post(`${tournament(id)}/reactions`, { emoji }),
  /** @type {(id: string, round: number) => Promise<Wire.RoundReport>} */
  round: (id, round) => get(`${tournament(id)}/rounds/${round}`),
};
