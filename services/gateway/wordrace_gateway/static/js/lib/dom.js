// Builds elements. A string child is always a text node, so users' text can't become markup.

import { prefixed } from "./site.js";

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Attribute */

const ADDRESSES = new Set(["href", "src"]);
// These hold names, codes and keys, which a browser must not translate.
const VERBATIM = new Set(["bdi", "code", "kbd"]);

/**
 * `on…` attributes are listeners, and `--…` ones are CSS properties. An `href` or a `src` that
 * starts with a slash is a path of this site.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Attribute> | string} [attributes] or only the class
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  if (VERBATIM.has(tag)) element.setAttribute("translate", "no");
  set(element, typeof attributes === "string" ? { class: attributes || null } : attributes);
  fill(element, ...children);
  return element;
}

/** @param {HTMLElement | SVGElement} element @param {Record<string, Attribute>} attributes */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
    else if (value == null || value === false) element.removeAttribute(name);
    else if (ADDRESSES.has(name) && String(value).startsWith("/"))
      element.setAttribute(name, prefixed(String(value)));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  const leaves = children.flat(2).filter((child) => child != null && child !== false);
  element.replaceChildren(...leaves.map((leaf) => (leaf instanceof Node ? leaf : String(leaf))));
}

/** @param {string} tag @param {Record<string, Attribute>} attributes @param {...Child} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  fill(element, ...children);
  return element;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Fill the element again only if `facts` have changed, and leave the keyboard where it was.
 * @param {HTMLElement} element @param {unknown} facts @param {() => Child} draw
 */
export function redraw(element, facts, draw) {
  const key = JSON.stringify(facts ?? null);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  refill(element, draw());
}

/** Like `fill`, but focus moves to the control in the same place. @param {HTMLElement} element @param {...Child} children */
export function refill(element, ...children) {
  const controls = () => [...element.querySelectorAll("a, button, input, select, summary")];
  const place = controls().findIndex((control) => control === document.activeElement);
  fill(element, ...children);
  if (place < 0) return;
  const now = controls();
  const control = now[Math.min(place, now.length - 1)];
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

/** @param {string} id one that index.html has */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Text for screen readers alone. @param {...Child} children */
export const unseen = (...children) => h("span", "unseen", ...children);

/** Letters or words in play, which a browser must not translate. @param {...Child} children */
export const verbatim = (...children) => h("span", { translate: "no" }, ...children);

export const motionReduced = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @param {Element} element */
export function shake(element) {
  if (!motionReduced()) element.animate({ translate: ["0", "-5px", "5px", "-3px", "0"] }, 220);
}

/** @param {Element} element */
export function pulse(element) {
  if (!motionReduced()) element.animate({ scale: [1, 1.18, 1] }, 260);
}
