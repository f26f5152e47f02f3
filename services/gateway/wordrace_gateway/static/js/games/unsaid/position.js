// What can be worked out about a seat without the word list.

export const FACE_DOWN = "?";

/** A tile is known by its identity, which it keeps as it falls. @typedef {{letter: string}} Tile */
/** `left` counts the letters not yet dropped after this one, and so names the drop. */
/** @typedef {{left: number, column: number, letter: string}} EarlyDrop */

/** @param {Wire.Seat} seat */
export const undropped = (seat) => (seat.letters_left ?? 0) + (seat.held ? 1 : 0);

/**
 * The seat as it will be once the server has these moves, but for any words that they clear.
 * @param {Wire.Seat} seat @param {Wire.Move[]} pending
 */
export function predict(seat, pending) {
  const letters = [...(seat.current ?? ""), ...(seat.queue ?? "")];
  const columns = [...(seat.columns ?? [])];
  let {
    held = null,
    holds = 0,
    hints = 0,
    hint = null,
    letters_left: lettersLeft = 0,
    finished,
  } = seat;
  let hintAsked = false;
  /** @type {EarlyDrop[]} */
  const drops = [];
  const next = () => {
    lettersLeft -= 1;
    return letters.shift() ?? FACE_DOWN;
  };
  for (const move of pending) {
    hintAsked = move.type === "hint";
    hint = null;
    if (move.type === "hint") hints -= 1;
    if (move.type === "resign") finished = true;
    if (move.type === "hold") [held, holds] = [next(), holds - 1];
    if (move.type === "drop") {
      const letter = move.held ? (held ?? FACE_DOWN) : next();
      if (move.held) held = null;
      columns[move.column] += letter;
      drops.push({ left: undropped(seat) - drops.length - 1, column: move.column, letter });
    }
  }
  return { letters, columns, held, holds, hints, hint, hintAsked, lettersLeft, finished, drops };
}

/** @param {Wire.FoundWord | Wire.StayingWord} word @returns {[column: number, row: number][]} */
export const squaresOf = ({ word, direction, column, row }) =>
  [...word].map((_, index) =>
    direction === "across" ? [column + index, row] : [column, row - index],
  );

/**
 * Marks each word's tiles as `name`, or as a repeat. A tile in both kinds of word gets `name`.
 * @template {string} Name
 * @param {Tile[][]} columns @param {(Wire.FoundWord | Wire.StayingWord)[]} words @param {Name} name
 */
export function markTiles(columns, words, name) {
  /** @type {Map<Tile, Name | "repeat">} */
  const marks = new Map();
  for (const word of words.toSorted((a, b) => Number(b.repeat) - Number(a.repeat))) {
    for (const [column, row] of squaresOf(word))
      marks.set(columns[column][row], word.repeat ? "repeat" : name);
  }
  return marks;
}

/** @template T @param {T[][]} columns @param {Wire.Step} step */
export function afterStep(columns, step) {
  const cleared = step.words.flatMap(squaresOf);
  return columns.map((tiles, column) =>
    tiles.filter((_, row) => !cleared.some(([c, r]) => c === column && r === row)),
  );
}

/** @param {string} a @param {string} b */
const mayBe = (a, b) => a === b || a === FACE_DOWN || b === FACE_DOWN;

/** One drop, which `now` describes, leads from `before` to `now`. @param {Wire.Seat} before @param {Wire.Seat} now */
export function followsByOneDrop(before, now) {
  if (!now.last || !before.columns || undropped(now) !== undropped(before) - 1) return false;
  const landed = before.columns.map((text, column) => [
    ...text,
    ...(column === now.last_column ? [now.last_letter ?? ""] : []),
  ]);
  return now.last.steps.reduce(afterStep, landed).every((letters, column) => {
    const text = now.columns?.[column] ?? "";
    return (
      letters.length === text.length && letters.every((letter, row) => mayBe(letter, text[row]))
    );
  });
}

/** Tiles that spell `columns`, reusing those of `old` that can have fallen there. @param {Tile[][]} old @param {string[]} columns */
export function reconcile(old, columns) {
  return columns.map((text, column) => {
    let spare = old[column] ?? [];
    return [...text].map((letter) => {
      const index = spare.findIndex((tile) => mayBe(tile.letter, letter));
      const tile = spare[index] ?? { letter };
      spare = index < 0 ? [] : spare.slice(index + 1);
      return Object.assign(tile, { letter });
    });
  });
}
