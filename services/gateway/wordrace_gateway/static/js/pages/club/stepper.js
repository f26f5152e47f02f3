import { h } from "../../lib/dom.js";
import { iconButton } from "../../ui/controls.js";

/**
 * A heading between buttons for the one before and the one after.
 * @param {string} title @param {string} noun
 * @param {{earlier: boolean, later: boolean}} exists @param {(by: number) => void} step
 */
export const stepper = (title, noun, { earlier, later }, step) =>
  h(
    "div",
    "month",
    earlier ? iconButton("back", `Previous ${noun}`, () => step(-1)) : h("span"),
    h("h2", {}, title),
    later ? iconButton("next", `Next ${noun}`, () => step(1)) : h("span"),
  );
