// node boardgame_io.js PORT [POSTGRES_URL]

import { PostgresStore } from "bgio-postgres";
import { Origins, Server } from "boardgame.io/dist/cjs/server.js";

import { game } from "./boardgame_io_game.js";

const [number, url] = process.argv.slice(2);
const db = url ? new PostgresStore(url, { logging: false, pool: { max: 20 } }) : undefined;
// `port` goes to Node's `listen` as it is, which is the only way to name a host.
const port = { port: Number(number), host: "127.0.0.1" };
await Server({ games: [game], origins: [Origins.LOCALHOST], db }).run({ port });
