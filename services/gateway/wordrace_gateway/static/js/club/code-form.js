// A field for a club's code.

import { Problem } from "../lib/api.js";
import { set } from "../lib/dom.js";
import { go } from "../lib/router.js";
import { oneFieldForm } from "../ui/forms.js";
import { tidyCode } from "./facts.js";

const CODE = /^[A-Z0-9]{6}$/;
// The last /c/ of a path, since the site itself may be under a path that has one.
const LINK = /(?:^[^?#]*)?\/c\/([^/?#]+)/;

export function codeForm(value = "") {
  const form = oneFieldForm({ name: "Have a code?", action: "Enter", value }, async (text) => {
    // A whole link may have been pasted.
    const code = tidyCode(LINK.exec(text)?.[1] ?? text);
    if (!CODE.test(code)) throw new Problem(400, "bad_code", "A code has 6 letters and digits.");
    await go(`/c/${code}`);
  });
  form.className = "code-form";
  set(/** @type {HTMLElement} */ (form.elements[0]), {
    autocapitalize: "characters",
    enterkeyhint: "go",
    placeholder: "ABC234",
  });
  return form;
}
