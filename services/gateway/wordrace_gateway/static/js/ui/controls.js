// Buttons, choices and dialogs.

import { toast } from "../lib/announce.js";
import { h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { explain } from "./notices.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * A button that ignores taps while its work is under way, and shows why the work failed.
 * @param {string} style @param {Child} content @param {() => unknown} work
 */
export function button(style, content, work) {
  const element = h("button", { class: `button ${style}`, type: "button" }, content);
  element.addEventListener("click", async () => {
    if (element.ariaBusy || element.ariaDisabled === "true") return;
    element.ariaBusy = "true";
    try {
      await work();
    } catch (problem) {
      toast(explain(problem));
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

/** @param {string} style @param {Child} content @param {string} href */
export const linkButton = (style, content, href) =>
  h("a", { class: `button ${style}`, href }, content);

/** @param {Parameters<typeof icon>[0]} name @param {string} text @param {() => unknown} onclick */
export const iconButton = (name, text, onclick) =>
  h(
    "button",
    { class: "icon-button", type: "button", "aria-label": text, title: text, onclick },
    icon(name),
  );

let groups = 0;

/**
 * Radio buttons, drawn as one strip.
 * @param {string} legend @param {[value: string, text: string][]} options
 * @param {string} chosen @param {(value: string) => void} choose
 */
export function choice(legend, options, chosen, choose) {
  const name = `choice-${groups++}`;
  const radios = options.map(([value, text]) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name,
        value,
        checked: value === chosen,
        onchange: () => choose(value),
      }),
      h("span", {}, text),
    ),
  );
  return h("fieldset", "choice", h("legend", {}, legend), h("div", "strip", radios));
}

/** Links, drawn as one strip. @param {string} name @param {[href: string, text: string, current: boolean][]} links */
export const tabs = (name, links) =>
  h(
    "nav",
    { class: "strip", "aria-label": name },
    links.map(([href, text, current]) =>
      h(
        "a",
        { href, id: `${name}-${text}`.replace(/\W/g, ""), "aria-current": current ? "true" : null },
        text,
      ),
    ),
  );

/** A dialog, which lives in the page and so ends with it. @param {string} title @param {...Child} content */
export function dialog(title, ...content) {
  /** @type {HTMLDialogElement} */
  const element = h(
    "dialog",
    { "aria-label": title },
    h(
      "header",
      {},
      h("h2", {}, title),
      iconButton("close", "Close", () => element.close()),
    ),
    h("div", "stack", ...content),
    h("div", { class: "toasts", role: "alert" }),
  );
  element.addEventListener("close", () => element.remove());
  /** @param {MouseEvent} event */
  const isOutside = ({ target, x, y }) => {
    const box = element.getBoundingClientRect();
    return target === element && (x < box.left || x > box.right || y < box.top || y > box.bottom);
  };
  // A drag that selects text may end outside, and is no tap.
  let pressedOutside = false;
  element.addEventListener("pointerdown", (event) => (pressedOutside = isOutside(event)));
  element.addEventListener("click", (event) => {
    if (!pressedOutside || !isOutside(event)) return;
    // As with the Escape key, a listener for `cancel` can keep the dialog open.
    if (element.dispatchEvent(new Event("cancel", { cancelable: true }))) element.close();
  });
  document.querySelector("main")?.append(element);
  element.showModal();
  return element;
}

/** @param {string} title @param {string} text @param {string} yes @param {() => unknown} work */
export function confirm(title, text, yes, work, look = "primary") {
  const element = dialog(
    title,
    h("p", {}, text),
    h(
      "div",
      "actions",
      button(look, yes, async () => {
        await work();
        element.close();
      }),
      button("", "Cancel", () => element.close()),
    ),
  );
}
