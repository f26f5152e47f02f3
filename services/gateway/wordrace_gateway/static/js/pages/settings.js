import { runningGames } from "../games/catalog.js";
import { toast } from "../lib/announce.js";
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { eitherText, momentText, plural } from "../lib/format.js";
import { go, showAgain } from "../lib/router.js";
import { loadRules } from "../lib/rules.js";
import { refreshMe } from "../lib/session.js";
import { publicLink } from "../lib/site.js";
import { button, confirm, dialog, linkButton } from "../ui/controls.js";
import { oneFieldForm, renameForm } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { pageHead, panel } from "../ui/layout.js";
import { soundChoice, themeChoice } from "../ui/looks.js";
import { loopbackNote } from "../ui/loopback.js";
import { copyField } from "../ui/share.js";

async function linkDevice() {
  const { code, expires_at: expiry } = await api.deviceLink();
  dialog(
    "Link another device",
    h(
      "p",
      {},
      "Open this link on your other device. Whoever opens it becomes you, so keep it to yourself.",
    ),
    copyField(publicLink(`/link#${code}`), "Sign-in link"),
    loopbackNote(),
    expiry && h("p", "quiet", `It works once, until ${momentText(expiry)}.`),
  );
}

async function newRecoveryCode() {
  const { code } = await api.recoveryCode();
  dialog(
    "Your recovery code",
    h(
      "p",
      {},
      "Keep it somewhere safe. It signs you in on any device, and it can't be shown again.",
    ),
    copyField(code, "Recovery code"),
  ).addEventListener("close", showAgain);
}

async function signOutOthers() {
  await api.signOutOthers();
  await showAgain();
  toast("Your other devices are signed out.");
}

async function erase() {
  await api.erase();
  await refreshMe();
  await go("/");
  toast("You have been erased.");
}

/** What Pro buys. The games are named once the rules come, since the settings don't wait for them. */
function shieldPitch() {
  const games = h("span");
  const nameGames = () => {
    const titles = runningGames()
      .filter(({ shield }) => shield)
      .map(({ title }) => title);
    if (titles.length) games.append(`${eitherText(titles)} `);
  };
  loadRules().then(nameGames, () => {});
  return h(
    "p",
    {},
    "The Streak Shield forgives the first ",
    games,
    "day that you miss in each month. Everything else is free.",
  );
}

/** @param {Wire.Me} me */
function playerPanels(me) {
  const replaceCode = () =>
    confirm(
      "Replace your recovery code?",
      "The old code will stop working.",
      "Replace it",
      newRecoveryCode,
    );
  return [
    panel(
      "Devices",
      h(
        "p",
        {},
        `You are signed in on ${plural(me.devices, "device")}. Your streaks and scores go with you.`,
      ),
      h(
        "div",
        "actions",
        button("", "Link another device", linkDevice),
        me.devices > 1 && button("", "Sign the others out", signOutOthers),
      ),
      h(
        "p",
        {},
        me.has_recovery_code
          ? "You have a recovery code."
          : "Without a recovery code, clearing this browser's cookies loses your player.",
      ),
      me.has_recovery_code
        ? button("", "Replace my recovery code", replaceCode)
        : button("", "Make a recovery code", newRecoveryCode),
    ),
    (me.pro || me.pro_url) &&
      panel(
        [icon("shield"), me.pro ? " You have Pro" : " Pro"],
        shieldPitch(),
        me.pro_url &&
          h(
            "a",
            { class: "button primary", href: me.pro_url, rel: "noreferrer", "data-external": true },
            "Get Pro for $3.99, once",
          ),
      ),
    panel(
      "Your data",
      h(
        "div",
        "actions",
        h(
          "a",
          { class: "button", href: "/api/v1/me/export", download: "wordrace-player.json" },
          "Export my data",
        ),
        button("danger", "Erase me", () =>
          confirm(
            "Erase yourself for good?",
            "Your name, scores, streaks, ratings and Pro go, and can't be brought back.",
            "Erase me for good",
            erase,
            "danger",
          ),
        ),
      ),
    ),
  ];
}

/** @param {string} name */
async function begin(name) {
  await api.register({ name });
  await showAgain();
}

export default async function settingsPage() {
  const me = await refreshMe();
  return h(
    "div",
    "stack narrow",
    pageHead("Settings", me && linkButton("", "My profile", `/p/${me.id}`)),
    panel(
      "Player",
      me
        ? renameForm(me.name, () => toast("Your name is saved."))
        : oneFieldForm({ name: "Your name", action: "Save", autocomplete: "nickname" }, begin),
      h("a", { href: "/link" }, "Sign in with a recovery code"),
    ),
    panel("This device", h("div", "actions", themeChoice(), soundChoice())),
    me && playerPanels(me),
  );
}
