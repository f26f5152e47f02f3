// What a tab does when its player is signed out, erased, banned or replaced from somewhere else.

import { toast } from "../lib/announce.js";
import { h } from "../lib/dom.js";
import { isolated } from "../lib/format.js";
import { interrupt, showAgain } from "../lib/router.js";
import { absence, session, whoAmI } from "../lib/session.js";
import { currentPath } from "../lib/site.js";
import { banNotice, notice } from "../ui/notices.js";

// Nobody may be standing by these to answer a notice.
const UNATTENDED = /^\/(tv|c\/.+\/(screen|overlay))$/;
// These say for themselves why there is no player.
const OWN_PAGES = /^\/(me|link)$/;

/** The page isn't simply shown again, since some pages would make a new guest. @param {Wire.Me} gone */
function goneNotice(gone) {
  const carryOn = (/** @type {string} */ text) =>
    h("button", { class: "button", onclick: showAgain }, text);
  if (absence() === "banned") return banNotice(carryOn("Carry on"));
  return notice(
    "BYE",
    "You're signed out",
    `This device no longer plays as ${isolated(gone.name)}. Unless that player was erased, ` +
      "a recovery code or a link from another device brings them back.",
    h("a", { class: "button primary", href: "/link" }, "Sign in"),
    carryOn("Carry on without signing in"),
  );
}

export function followSwaps() {
  session.addEventListener("swap", async (event) => {
    const [before, me] = [/** @type {CustomEvent} */ (event).detail, await whoAmI()];
    if (UNATTENDED.test(currentPath())) return;
    if (!me && !OWN_PAGES.test(currentPath())) return interrupt(goneNotice(before));
    await showAgain();
    if (me && before) toast(`This device now plays as ${isolated(me.name)}.`);
  });
  const greet = () => {
    if (UNATTENDED.test(currentPath()) || OWN_PAGES.test(currentPath())) return;
    if (absence() === "signed_out") toast("This device was signed out. Sign in from Settings.");
  };
  // A page that needs the player asks again, and reports the failure.
  whoAmI().then(greet, () => {});
}
