// A field for a club's code.

import { set } from "../lib/dom.js";
import { MAX_PASTED } from "../lib/pasted.js";
import { go } from "../lib/router.js";
import { oneFieldForm } from "../ui/forms.js";
import { pathIn } from "./typed.js";

export function codeForm(value = "") {
  const field = { name: "Have a code?", action: "Enter", value, maxlength: MAX_PASTED };
  const form = oneFieldForm(field, async (text) => go(pathIn(text)));
  form.className = "code-form";
  set(/** @type {HTMLElement} */ (form.elements[0]), {
    autocapitalize: "characters",
    enterkeyhint: "go",
    placeholder: "ABC234",
  });
  return form;
}
