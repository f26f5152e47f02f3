// Offers a recovery code to a player whom only this browser knows.

import { fill, h } from "../lib/dom.js";
import { pref, setPref } from "../lib/prefs.js";
import { reloadRelease } from "../lib/router.js";
import { session, whoAmI } from "../lib/session.js";
import { button } from "./controls.js";

async function makeCode() {
  const { newRecoveryCode } = await import("../account/recovery.js").catch(reloadRelease);
  await newRecoveryCode();
}

/** It stays hidden unless there is an offer to make. @param {AbortSignal} signal */
export function keepPlayerOffer(signal) {
  const element = h("section", { class: "panel keep-player", hidden: true });

  /** @param {Wire.Me | null} me */
  function show(me) {
    element.hidden = !me || me.devices > 1 || me.has_recovery_code || pref("keep") === me.id;
    if (!me || element.hidden || element.firstChild) return;
    const dismiss = () => {
      setPref("keep", me.id);
      show(me);
    };
    fill(
      element,
      h("h2", {}, "Keep your player"),
      h(
        "p",
        {},
        "Only this browser knows you, and one inside a chat app may forget. " +
          "A recovery code brings back your name, streaks and scores.",
      ),
      h(
        "div",
        "actions",
        button("", "Make a recovery code", makeCode),
        button("link", "No thanks", dismiss),
      ),
    );
  }

  whoAmI().then(show, () => {});
  session.addEventListener("change", (event) => show(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
  return element;
}
