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
    if (press(event.key.toLowerCase(), event)) event.preventDefault();
  };
  document.addEventListener("keydown", listener, { signal });
}
