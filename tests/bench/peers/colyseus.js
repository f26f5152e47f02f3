// node colyseus.js PORT

import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { drop, newSeat } from "./drop_game.js";

const Seat = schema({ columns: t.array("string"), moves: t.uint8(), score: t.uint16() }, "Seat");
const State = schema({ seats: t.array(Seat) }, "State");

class DropRoom extends Room {
  onCreate() {
    this.state = new State();
    this.state.seats.push(new Seat(newSeat()), new Seat(newSeat()));
    // By default changes wait for a 50 ms tick, which would hold 100 races to 2,000 moves a second.
    this.patchRate = null;
    this.onMessage("drop", (client, column) => {
      const seat = this.state.seats[client.userData];
      if (seat && drop(seat, column)) this.broadcastPatch();
      else client.send("refused");
    });
  }

  onJoin(client) {
    client.userData = this.clients.length - 1;
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("drop", DropRoom);
await server.listen(Number(process.argv[2]), "127.0.0.1");
