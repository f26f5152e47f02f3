// Everyone's name at once, as large as they will fit.

import { fill, h, redraw, set } from "../lib/dom.js";
import { points } from "../lib/format.js";
import { colourOf, nameOf, silksOf } from "./parts.js";

// Below the last of these a name can't be read, so the earliest give way to a count.
const SIZES_REM = [2.5, 2.1, 1.8, 1.55, 1.35, 1.2, 1.05, 0.95, 0.85, 0.77, 0.7, 0.64];

/**
 * @param {AbortSignal} signal
 * @param {(standing: Wire.Standing) => [state: string, mark: HTMLElement]} [markOf] takes the place of the silks
 */
export function crowd(signal, markOf) {
  const others = h("li", { class: "others", hidden: true });
  const element = h("ul", { class: "crowd", "aria-label": "Players" }, others);
  /** @type {Map<number, HTMLElement>} */
  const chips = new Map();
  let fitted = "";

  // Offsets are used because a name that is still popping in doesn't change them.
  function overflows() {
    const last = /** @type {HTMLElement} */ (element.lastElementChild);
    return last.offsetTop + last.offsetHeight > element.clientHeight;
  }

  /** The least number up to `most` with which all fits. @param {number} most @param {(n: number) => void} apply */
  function search(most, apply) {
    let [low, high] = [0, most];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      apply(middle);
      if (overflows()) low = middle + 1;
      else high = middle;
    }
    apply(low);
  }

  /** @param {number} count */
  function leaveOut(count) {
    [...chips.values()].forEach((chip, index) => chip.classList.toggle("spare", index < count));
    others.hidden = !count;
    fill(others, `${points(count)} more, and`);
  }

  function fit() {
    if (!element.clientHeight) return;
    leaveOut(0);
    search(SIZES_REM.length - 1, (index) => set(element, { "--size": `${SIZES_REM[index]}rem` }));
    if (overflows()) search(chips.size - 1, leaveOut);
  }

  const observer = new ResizeObserver(fit);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  document.fonts.addEventListener("loadingdone", fit, { signal });

  /** @param {Wire.Standing[]} standings */
  function show(standings) {
    const present = new Set(standings.map(({ entrant }) => entrant));
    for (const [entrant, chip] of chips) {
      if (present.has(entrant)) continue;
      chip.remove();
      chips.delete(entrant);
    }
    const arrivals = standings.toSorted((a, b) => a.entrant - b.entrant);
    for (const standing of arrivals) {
      const { entrant, player } = standing;
      const chip = chips.get(entrant) ?? element.appendChild(h("li", colourOf(entrant)));
      chips.set(entrant, chip);
      const [state, mark] = markOf?.(standing) ?? [null, null];
      set(chip, { "data-state": state });
      redraw(chip, [player, state], () => [mark ?? silksOf(entrant), nameOf(player)]);
    }
    const names = arrivals.map(({ player }) => player.name).join("\n");
    if (names !== fitted) fit();
    fitted = names;
  }

  return { element, show };
}
