// The HTTP API. Each route is named once here, with its type.

import { isolated } from "./format.js";
import { prefixed } from "./site.js";

const TIMEOUT_MS = 15_000;

/** A problem document from the server, or `offline` if none could be had. */
export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
    /** The same request may succeed soon. */
    this.passing = status === 0 || (status === 429 && code !== "storage_limit") || status >= 500;
  }
}

export const SIGNED_OUT = "This device is signed out. Sign in from Settings.";

let banReason = "";
/** @param {string} reason what the moderator told this device's player */
export const noteBanReason = (reason) => void (banReason = reason);

export const banText = () =>
  "A moderator has banned your player, so you can watch but not play." +
  (banReason && ` Their reason: “${isolated(banReason)}”`);

let refusedPlayer = () => {};
/** @param {() => void} listener hears that the server no longer takes this device's player */
export const onRefusedPlayer = (listener) => void (refusedPlayer = listener);

/**
 * A player's words for a refusal of who they are, since the server's are for programs.
 * @param {string | undefined} code @returns {string | null} null for any other refusal
 */
export function playerRefusal(code) {
  const words = code === "unauthorized" ? SIGNED_OUT : code === "banned" ? banText() : null;
  if (words) refusedPlayer();
  return words;
}

/** @typedef {Record<string, string | number | null | undefined>} Query */

/** @param {Query} query */
export function queryString(query) {
  const pairs = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return pairs.length
    ? `?${new URLSearchParams(pairs.map(([name, value]) => [name, `${value}`]))}`
    : "";
}

/**
 * @param {string} method @param {string} path @param {unknown} [body]
 * @param {string} [token] in place of the cookie
 * @returns {Promise<any>}
 */
export async function request(method, path, body, token) {
  let response, text;
  try {
    response = await fetch(prefixed(`/api/v1${path}`), {
      method,
      headers: {
        ...(body ? { "Content-Type": "application/json" } : {}),
        ...(token ? { Authorization: `Bearer ${token}` } : {}),
      },
      body: body ? JSON.stringify(body) : null,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new Problem(0, "offline", "Wordrace can't be reached. Check your connection.");
  }
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const reply = text && isJson ? JSON.parse(text) : null;
  if (response.ok) return reply;
  // A refused sign-in is about the code's player, and not this device's.
  const own = path === "/sign-in" ? null : playerRefusal(reply?.code);
  const detail = own ?? reply?.detail ?? "Wordrace is not answering. Try again in a moment.";
  throw new Problem(response.status, reply?.code ?? "unavailable", detail);
}

/** @param {string} path @param {Query} [query] */
export const get = (path, query = {}) => request("GET", path + queryString(query));
/** @param {string} path @param {unknown} [body] */
export const post = (path, body) => request("POST", path, body);
const part = encodeURIComponent;

export const api = {
  /** @type {() => Promise<Wire.Today>} */
  today: () => get("/today"),
  /** @type {() => Promise<Wire.RuleTables>} */
  rules: () => get("/rules"),
  /** @type {(word: string) => Promise<Wire.WordLookUp>} */
  word: (word) => get("/words", { word }),

  /** @type {(renew: boolean) => Promise<Wire.Session>} */
  session: (renew) => get("/session", { renew: renew ? null : "false" }),
  /** @type {() => Promise<Wire.GuestName>} */
  guestName: () => get("/guest-name"),
  /** @type {(body: Wire.NewPlayer) => Promise<Wire.Registered>} */
  register: (body) => post("/players", body),
  /** @type {(body: Wire.Rename) => Promise<Wire.Me>} */
  rename: (body) => request("PATCH", "/me", body),
  /** @type {(token?: string) => Promise<null>} */
  erase: (token) => request("DELETE", "/me", null, token),
  /** @type {(token?: string) => Promise<null>} */
  signOut: (token) => request("POST", "/sign-out", null, token),
  /** @type {() => Promise<Wire.DeviceLink>} */
  deviceLink: () => post("/me/link"),
  /** @type {() => Promise<Wire.SignInCode>} */
  recoveryCode: () => post("/me/recovery-code"),
  /** @type {() => Promise<Wire.Me>} */
  signOutOthers: () => post("/me/sign-out-others"),
  /** @type {(body: Wire.SignIn) => Promise<Wire.Registered>} */
  signIn: (body) => post("/sign-in", body),

  /** @type {(body: Wire.NewMatch) => Promise<Wire.Match>} */
  newMatch: (body) => post("/matches", body),
  /** @type {(body: Wire.QuickMatch) => Promise<Wire.Match>} */
  quickMatch: (body) => post("/quick-match", body),
  /** @type {(id: string) => Promise<Wire.Match>} */
  match: (id) => get(`/matches/${part(id)}`),
  /** @type {(id: string, verb: "join" | "decline" | "leave" | "start" | "withdraw" | "close" | "rematch") => Promise<Wire.Match>} */
  act: (id, verb) => post(`/matches/${part(id)}/${verb}`),
  /** @type {(id: string, playerId: string) => Promise<Wire.Match>} */
  remove: (id, playerId) => request("DELETE", `/matches/${part(id)}/players/${part(playerId)}`),
  /** @type {(id: string, seats: number) => Promise<Wire.Match>} */
  setSeats: (id, seats) => post(`/matches/${part(id)}/seats`, { seats }),
  /** Each game has its own query and its own reply. @type {<Reply>(id: string, query: Query) => Promise<Reply>} */
  preview: (id, query) => get(`/matches/${part(id)}/preview`, query),
  /** @type {(id: string, cursor: string | null) => Promise<Wire.Replay>} */
  replay: (id, cursor) => get(`/matches/${part(id)}/replay`, { cursor }),

  /** @type {(query: Query) => Promise<Wire.MatchList>} */
  myMatches: (query) => get("/me/matches", query),
  /** @type {(query: Query) => Promise<Wire.MatchList>} */
  myGames: (query) => get("/me/games", query),
  /** @type {(game: string, level: string, month: string) => Promise<Wire.Calendar>} */
  calendar: (game, level, month) => get(`/me/calendar/${game}/${level}`, { month }),
  /** @type {(id: string) => Promise<Wire.Profile>} */
  profile: (id) => get(`/players/${part(id)}`),
  /** @type {(id: string, query: Query) => Promise<Wire.MatchList>} */
  matchesOf: (id, query) => get(`/players/${part(id)}/matches`, query),
  /** @type {(id: string, rivalId: string) => Promise<Wire.HeadToHead>} */
  versus: (id, rivalId) => get(`/players/${part(id)}/versus/${part(rivalId)}`),
  /** @type {(limit: number) => Promise<Wire.MatchList>} */
  live: (limit) => get("/live", { limit }),
  /** @type {(board: string, query: Query) => Promise<Wire.Leaderboard>} */
  leaderboard: (board, query) => get(`/leaderboards/${board}`, query),
  /** @type {(board: string, query: Query) => Promise<Wire.RatingBoard>} */
  ratings: (board, query) => get(`/ratings/${board}`, query),
};
