// A dialog that is one form, and shows beside its fields why it was refused.

import { fill, h } from "../lib/dom.js";
import { button, dialog } from "./controls.js";
import { explain } from "./notices.js";

/** A field for a few sentences, which are read as one line. @param {string} name @param {number} maxlength */
export function textBox(name, maxlength, required = false) {
  const input = h("textarea", { rows: 3, maxlength, required, dir: "auto" });
  return {
    element: h("label", "field", name, input),
    input,
    text: () => input.value.replace(/\s+/g, " ").trim(),
  };
}

/**
 * @template T
 * @param {string} title @param {import("../lib/dom.js").Leaf[]} fields
 * @param {{action: string, look?: string, submit: () => Promise<T>, done: (result: T) => unknown}} form
 *   `done` is called once the dialog has closed
 */
export function formDialog(title, fields, { action, look = "primary", submit, done }) {
  const error = h("p", { class: "error", role: "alert" });
  const send = h("button", `button ${look}`, action);
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (send.ariaBusy) return;
    send.ariaBusy = "true";
    fill(error);
    try {
      const result = await submit();
      box.close();
      done(result);
    } catch (problem) {
      fill(error, explain(problem));
    }
    send.ariaBusy = null;
  }
  const cancel = button("", "Cancel", () => box.close());
  const box = dialog(
    title,
    h(
      "form",
      { class: "stack", onsubmit, oninput: () => fill(error) },
      fields,
      error,
      h("div", "actions", send, cancel),
    ),
  );
}
