// One race, as the load sees it on any server: its seats take turns, with one move in flight.

export class Race {
  #turn = 0;
  #seat = 0;
  #n = 0;
  #waiting = new Set();
  #done = null;

  /** Each viewer has `seats`, which its server's client keeps current. The players come first. */
  viewers = [];

  /** `send(seat, n, column)` makes a move, and `isOver(seat)` says that a seat has no more. */
  constructor(send, isOver) {
    this.send = send;
    this.isOver = isOver;
  }

  get over() {
    return this.#ended(0) && this.#ended(1);
  }

  #ended(seat) {
    return this.isOver(this.viewers[seat].seats[seat]);
  }

  /** Drops in a random open column, and calls `done` when every viewer has the move. */
  move(done) {
    const seat = this.#ended(this.#turn) ? 1 - this.#turn : this.#turn;
    const { columns, moves } = this.viewers[seat].seats[seat];
    let column = Math.floor(Math.random() * 7);
    while (columns[column].length === 7) column = (column + 1) % 7;
    this.#turn = 1 - seat;
    this.#seat = seat;
    this.#n = moves;
    this.#done = done;
    for (const viewer of this.viewers) this.#waiting.add(viewer);
    this.send(seat, moves, column);
  }

  /** Call it whenever a viewer's seats have changed. */
  heard(viewer) {
    const hasMove = this.#waiting.size && viewer.seats[this.#seat].moves > this.#n;
    if (hasMove && this.#waiting.delete(viewer) && !this.#waiting.size) this.#done();
  }

  async play(most = Infinity) {
    let moves = 0;
    for (; moves < most && !this.over; moves++) await new Promise((done) => this.move(done));
    return moves;
  }
}

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

export async function until(condition, pauseMs = 20) {
  while (!(await condition())) await sleep(pauseMs);
}

/** The results of `make(0)` to `make(count - 1)`, with only a few under way at once. */
export async function several(count, make, atOnce = 25) {
  const made = [];
  let next = 0;
  const work = async () => {
    for (let index; (index = next++) < count;) made[index] = await make(index);
  };
  await Promise.all(Array.from({ length: atOnce }, work));
  return made;
}
