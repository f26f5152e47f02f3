// Making a recovery code.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { lookAgain } from "../lib/session.js";
import { siteName } from "../lib/site.js";
import { button, confirm, dialog } from "../ui/controls.js";
import { copyBlock } from "../ui/share.js";

async function showNewCode() {
  const { code } = await api.recoveryCode();
  const { field, copyButton } = copyBlock(code, "Recovery code", "recovery-code");
  const element = dialog(
    "Your recovery code",
    h(
      "p",
      {},
      "Copy it, write it down or take a screenshot, and keep it to yourself. " +
        "It can't be shown again.",
    ),
    field,
    h("p", "quiet", "To sign in on any device, enter it at ", h("b", {}, `${siteName()}/link`)),
    h(
      "div",
      "actions",
      copyButton,
      button("", "I've saved it", () => element.close()),
    ),
  );
  // Only its own buttons close it, so that a slip doesn't lose the code.
  element.addEventListener("cancel", (event) => event.preventDefault());
  element.addEventListener("close", lookAgain);
}

/** It asks first if there is a code already, which another device may have made just now. */
export async function newRecoveryCode() {
  const { me } = await api.session(false);
  if (!me?.has_recovery_code) return showNewCode();
  const title = "Replace your recovery code?";
  return confirm(title, "The old code will stop working.", "Replace it", showNewCode);
}
