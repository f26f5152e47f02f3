// Key presses as a game reads them, on any keyboard layout.

// Greek and Hebrew have punctuation on these keys, and a letter on every other.
const SPARE = { KeyQ: "/;", KeyW: "'" };
const UNNAMED = ["Dead", "Process", "Unidentified"];

/**
 * A letter from a to z, a digit, or the key's name, in lower case. The number row gives digits
 * even where it needs Shift, and a key of another alphabet gives the Latin letter of its place.
 * @param {{key: string, code: string}} event
 */
export function keyOf({ key, code }) {
  if (/^[a-z\d]+$/i.test(key) && !UNNAMED.includes(key)) return key.toLowerCase();
  const [, digit, letter] = /^(?:(?:Digit|Numpad)(\d)|Key([A-Z]))$/.exec(code) ?? [];
  if (digit) return digit;
  const [, unaccented] = /^([A-Z])\p{M}*$/u.exec(key.toUpperCase().normalize("NFD")) ?? [];
  const spare = /** @type {Record<string, string>} */ (SPARE)[code]?.includes(key);
  const punctuation = /^[ -~]$/.test(key) && !spare;
  return (unaccented ?? (punctuation ? key : (letter ?? key))).toLowerCase();
}

/**
 * Take plain key presses meant for the game. They count only while the game has the focus, or
 * nothing has, so that they never act from a dialog or a field.
 * @param {AbortSignal} signal
 * @param {(key: string, event: KeyboardEvent) => boolean} press true if the key was used
 */
export function onKeys(signal, press) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
    if (target !== document.body && !target.closest("main")) return;
    if (target.closest("dialog, input, select")) return;
    if (press(keyOf(event), event)) event.preventDefault();
  };
  document.addEventListener("keydown", listener, { signal });
}
