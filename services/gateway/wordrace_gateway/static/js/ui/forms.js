import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { changePlayer, whoAmI } from "../lib/session.js";
import { dialog } from "./controls.js";
import { explain } from "./notices.js";

/**
 * A form of one field, which shows beside it why a value was refused.
 * @param {{name: string, action: string, value?: string, autocomplete?: string, maxlength?: number, readonly?: boolean}} field
 * @param {(value: string) => Promise<unknown>} submit
 */
export function oneFieldForm(
  { name, action, value = "", autocomplete = "off", maxlength = 200, readonly },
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
    readonly,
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

/** @param {string} name */
const lockedName = (name) =>
  h(
    "p",
    {},
    "A moderator has named you ",
    h("b", {}, h("bdi", {}, name)),
    ", and only a moderator can change that.",
  );

/** @param {{name: string, name_locked?: boolean}} player @param {() => void} done */
export const renameForm = ({ name: value, name_locked: locked }, done) =>
  locked
    ? lockedName(value)
    : oneFieldForm(
        { name: "Your name", action: "Save", value, autocomplete: "nickname" },
        async (name) => {
          await changePlayer(() => api.rename({ name }));
          done();
        },
      );

/** @param {string} name @param {() => void} done */
export async function renameDialog(name, done) {
  const me = await whoAmI().catch(() => null);
  const box = dialog(
    "Change your name",
    renameForm(me?.name_locked ? me : { name }, () => {
      box.close();
      done();
    }),
  );
}
