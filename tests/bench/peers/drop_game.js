// The peers' game: two seats, each dropping letters on its own 7×7 board until it is full.
// It finds no words, so it is less work than Unsaid.

export const SIZE = 7;
export const CELLS = SIZE * SIZE;

export const newSeat = () => ({ columns: Array(SIZE).fill(""), moves: 0, score: 0 });

/** Changes the seat, and says whether the move was legal. */
export function drop(seat, column) {
  if (!Number.isInteger(column) || !(seat.columns[column]?.length < SIZE)) return false;
  seat.columns[column] += String.fromCharCode(65 + ((seat.moves * 7) % 26));
  seat.score += seat.columns[column].length;
  seat.moves += 1;
  return true;
}
