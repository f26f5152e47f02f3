// Signs in by a one-time link or a recovery code. The link's code is in the fragment, which no
// server log or link preview sees, and it is spent only on a tap.

import { toast } from "../lib/announce.js";
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go, showAgain } from "../lib/router.js";
import { refreshMe, whoAmI } from "../lib/session.js";
import { oneFieldForm } from "../ui/forms.js";
import { pageHead } from "../ui/layout.js";

/** @param {string} text a code, or a whole link */
async function signIn(text) {
  const { name } = await api.signIn({ code: text.replace(/^.*#/, "").trim() });
  await refreshMe();
  await go("/", { replace: true });
  toast(`Welcome back, ${name}.`);
}

/** @type {import("../lib/router.js").Page} */
export default async function linkPage({ signal }) {
  const me = await whoAmI();
  const value = location.hash.slice(1);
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
      me &&
        h(
          "p",
          "quiet",
          "This device now plays as ",
          h("bdi", {}, me.name),
          ". To keep that player too, first ",
          h("a", { href: "/me" }, "make them a recovery code"),
          ".",
        ),
      oneFieldForm(
        { name: "Code", action: "Sign in", value, autocomplete: "one-time-code" },
        signIn,
      ),
    ),
  );
}
