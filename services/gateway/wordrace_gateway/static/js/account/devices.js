// The settings' panel of devices, which keeps up with what the other devices do.

import { toast } from "../lib/announce.js";
import { api } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { isolated, plural } from "../lib/format.js";
import { showAgain } from "../lib/router.js";
import { changePlayer, lookAgain, refreshMe, session } from "../lib/session.js";
import { every } from "../lib/time.js";
import { button, confirm, dialog } from "../ui/controls.js";
import { linkDevice } from "./device-link.js";
import { newRecoveryCode } from "./recovery.js";

const WATCH_MS = 5000;

async function signOutOthers() {
  await changePlayer(api.signOutOthers);
  toast("Your other devices are signed out.");
}

export async function signOut() {
  await changePlayer(() => api.signOut());
  await showAgain();
  toast("This device is signed out.");
}

/** @param {Wire.Me} me */
function warnOfLoss(me) {
  const element = dialog(
    "Sign out and lose your player?",
    h(
      "p",
      {},
      `This is your only device, and you have no recovery code. If you sign out now, you can ` +
        `never play as ${isolated(me.name)} again, and your streaks, ratings` +
        `${me.pro ? ", clubs and Pro" : " and clubs"} stay with that player.`,
    ),
    h(
      "div",
      "actions",
      button("primary", "Make a recovery code first", async () => {
        await newRecoveryCode();
        element.close();
      }),
      button("danger", "Sign out and lose them", signOut),
      button("", "Cancel", () => element.close()),
    ),
  );
}

async function askToSignOut() {
  // What it costs depends on the other devices, so the count must be fresh.
  const me = await refreshMe();
  if (!me) return;
  const ways = [
    me.has_recovery_code && "your recovery code",
    me.devices > 1 && "a link from another of your devices",
  ].filter(Boolean);
  if (!ways.length) return warnOfLoss(me);
  const text = `To play as ${isolated(me.name)} here again, you will need ${ways.join(" or ")}.`;
  confirm("Sign this device out?", text, "Sign out", signOut);
}

/** @param {Wire.Me} me @param {AbortSignal} signal */
const content = (me, signal) => [
  h("h2", {}, "Devices"),
  h(
    "p",
    {},
    `You are signed in on ${plural(me.devices, "device")}. Your streaks and scores go with you.`,
  ),
  h(
    "div",
    "actions",
    button("", "Link another device", () => linkDevice(signal)),
    me.devices > 1 && button("", "Sign the others out", signOutOthers),
    button("", "Sign this device out", askToSignOut),
  ),
  h(
    "p",
    {},
    me.has_recovery_code
      ? "You have a recovery code."
      : me.devices > 1
        ? "Without a recovery code, losing all these devices loses your player."
        : "Without a recovery code, clearing this browser's cookies loses your player.",
  ),
  button(
    "",
    me.has_recovery_code ? "Replace my recovery code" : "Make a recovery code",
    newRecoveryCode,
  ),
];

/** @param {Wire.Me} first @param {AbortSignal} signal */
export function devicesPanel(first, signal) {
  const element = h("section", "panel");
  /** @param {Wire.Me | null} me */
  const show = (me) =>
    me && redraw(element, [me.devices, me.has_recovery_code], () => content(me, signal));
  show(first);
  session.addEventListener("change", (event) => show(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
  every(WATCH_MS, signal, () => document.hidden || lookAgain());
  return element;
}
