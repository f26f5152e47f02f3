// node boardgame_io.js PORT

import { Origins, Server } from "boardgame.io/dist/cjs/server.js";

import { game } from "./boardgame_io_game.js";

// `port` goes to Node's `listen` as it is, which is the only way to name a host.
const port = { port: Number(process.argv[2]), host: "127.0.0.1" };
await Server({ games: [game], origins: [Origins.LOCALHOST] }).run({ port });
