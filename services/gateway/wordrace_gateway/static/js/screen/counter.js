// A number that runs up to each new value.

import { h, motionReduced } from "../lib/dom.js";
import { points } from "../lib/format.js";

/** @param {string} className @param {number} runMs */
export function counter(className, runMs) {
  const element = h("b", className);
  /** @type {number | null | undefined} */
  let target;
  let shown = 0;
  let frame = 0;

  /** @param {number | null} value */
  function draw(value) {
    shown = value ?? 0;
    element.textContent = points(value);
  }

  return {
    element,
    /** @param {number | null} value */
    show(value) {
      if (value === target) return;
      const still = target === undefined || document.hidden || motionReduced();
      target = value;
      cancelAnimationFrame(frame);
      if (still || value === null) return draw(value);
      const [from, startMs] = [shown, performance.now()];
      const step = () => {
        const part = Math.min(1, (performance.now() - startMs) / runMs);
        draw(Math.round(from + (value - from) * part));
        if (part < 1) frame = requestAnimationFrame(step);
      };
      step();
    },
  };
}
