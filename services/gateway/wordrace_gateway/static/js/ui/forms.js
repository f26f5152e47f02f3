import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { changePlayer } from "../lib/session.js";
import { dialog } from "./controls.js";
import { explain } from "./notices.js";

/**
 * A form of one field, which shows beside it why a value was refused.
 * @param {{name: string, action: string, value?: string, autocomplete?: string, maxlength?: number}} field
 * @param {(value: string) => Promise<unknown>} submit
 */
export function oneFieldForm(
  { name, action, value = "", autocomplete = "off", maxlength = 200 },
  submit,
) {
  const id = name.toLowerCase().replaceAll(" ", "-").replace("?", "");
  const error = h("p", { class: "error", role: "alert", id: `${id}-error` });
  const input = h("input", {
    id,
    value,
    autocomplete,
    required: true,
    maxlength,
    spellcheck: "false",
    "aria-describedby": error.id,
  });
  const send = h("button", "button primary", action);
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (send.ariaBusy) return;
    send.ariaBusy = "true";
    try {
      await submit(input.value);
      fill(error);
    } catch (problem) {
      fill(error, explain(problem));
    }
    input.ariaInvalid = error.textContent ? "true" : null;
    send.ariaBusy = null;
  }
  return h(
    "form",
    { onsubmit },
    h("label", { for: id }, name),
    h("div", "field-row", input, send),
    error,
  );
}

/** @param {string} value @param {() => void} done */
export const renameForm = (value, done) =>
  oneFieldForm(
    { name: "Your name", action: "Save", value, autocomplete: "nickname" },
    async (name) => {
      await changePlayer(() => api.rename({ name }));
      done();
    },
  );

/** @param {string} name @param {() => void} done */
export function renameDialog(name, done) {
  const box = dialog(
    "Change your name",
    renameForm(name, () => {
      box.close();
      done();
    }),
  );
}
