// Signs in by a one-time link or a recovery code. The link's code is in the fragment, which no
// server log or link preview sees, and it is spent only on a tap.

import { toast } from "../lib/announce.js";
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { isolated } from "../lib/format.js";
import { MAX_PASTED, decoded } from "../lib/pasted.js";
import { go, showAgain } from "../lib/router.js";
import { absence, becomePlayer, whoAmI } from "../lib/session.js";
import { oneFieldForm } from "../ui/forms.js";
import { pageHead } from "../ui/layout.js";

/** @param {string} code with whatever was pasted around it */
async function signIn(code) {
  const { name } = await becomePlayer(() => api.signIn({ code, replace: true }), api.signOut);
  await go("/", { replace: true });
  toast(`Welcome back, ${isolated(name)}.`);
}

/** @type {import("../lib/router.js").Page} */
export default async function linkPage({ signal }) {
  const me = await whoAmI();
  const value = decoded(location.hash.slice(1));
  addEventListener("hashchange", showAgain, { signal });
  return h(
    "div",
    "stack narrow",
    pageHead("Sign in"),
    h(
      "div",
      "panel",
      h(
        "p",
        {},
        value
          ? "This link brings your player to this device."
          : "Enter your recovery code, or a link from your other device.",
      ),
      absence() === "signed_out" && h("p", "quiet", "This device was signed out."),
      me &&
        h(
          "p",
          "quiet",
          "This device now plays as ",
          h("bdi", {}, me.name),
          me.has_recovery_code || me.devices > 1
            ? ". Signing in as someone else signs that player out here."
            : [
                ". To keep that player too, first ",
                h("a", { href: "/me" }, "make them a recovery code"),
                ".",
              ],
        ),
      oneFieldForm(
        {
          name: "Code",
          action: "Sign in",
          value,
          autocomplete: "one-time-code",
          maxlength: MAX_PASTED,
        },
        signIn,
      ),
    ),
  );
}
