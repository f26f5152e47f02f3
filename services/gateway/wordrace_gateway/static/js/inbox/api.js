// The routes by which players find each other.

import { get, post, request } from "../lib/api.js";

export const rivals = {
  /** @type {() => Promise<Wire.Inbox>} */
  inbox: () => get("/me/inbox"),
  /** @type {(ids: string[]) => Promise<Wire.Inbox>} */
  markRead: (ids) => post("/me/inbox/read", { ids }),
  /** @type {() => Promise<Wire.RivalList>} */
  recent: () => get("/me/rivals"),
  /** @type {(name: string) => Promise<Wire.PlayerList>} */
  find: (name) => get("/players", { name }),
  /** @type {() => Promise<Wire.BotList>} */
  bots: () => get("/bots"),
  /** @type {() => Promise<Wire.PlayerList>} */
  blocked: () => get("/me/blocks"),
  /** @type {(id: string, blocked: boolean) => Promise<null>} */
  setBlocked: (id, blocked) =>
    request(blocked ? "PUT" : "DELETE", `/me/blocks/${encodeURIComponent(id)}`),
  /** @type {(body: Wire.Preferences) => Promise<Wire.Me>} */
  prefer: (body) => request("PUT", "/me/preferences", body),
};
