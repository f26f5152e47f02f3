import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";

import { CELLS, drop, newSeat } from "./drop_game.js";

// Each option here makes boardgame.io faster than its defaults.
export const game = {
  name: "drop",
  disableUndo: true,
  setup: () => ({ seats: [newSeat(), newSeat()] }),
  // Both seats may move at any time, as in a race, so no move pays for ending a turn.
  turn: { activePlayers: { all: null } },
  moves: {
    drop: {
      client: false,
      move: ({ G, playerID }, column) =>
        drop(G.seats[playerID], column) ? undefined : INVALID_MOVE,
    },
  },
  endIf: ({ G }) => G.seats.every((seat) => seat.moves === CELLS) || undefined,
};
