import { devicesPanel, signOut } from "../account/devices.js";
import { runningGames } from "../games/catalog.js";
import { challengesPanel } from "../inbox/blocking.js";
import { toast } from "../lib/announce.js";
import { api, banText } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { eitherText, isolated } from "../lib/format.js";
import { go, showAgain } from "../lib/router.js";
import { loadRules } from "../lib/rules.js";
import {
  absence,
  changePlayer,
  cookiesBlocked,
  ensurePlayer,
  refreshMe,
  whoAmI,
} from "../lib/session.js";
import { button, confirm, linkButton } from "../ui/controls.js";
import { oneFieldForm, renameForm } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { pageHead, panel } from "../ui/layout.js";
import { soundChoice, themeChoice } from "../ui/looks.js";

async function erase() {
  await changePlayer(() => api.erase());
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
const proPanel = (me) =>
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
  );

const dataPanel = () =>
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
  );

const bannedPanel = () =>
  panel(
    "Player",
    h("p", "ban-told", banText()),
    h("p", {}, "You can export or erase your data below."),
    button("", "Sign this device out", () =>
      confirm(
        "Sign this device out?",
        "While the ban lasts, you can't sign in again. So export or erase your data first, if you want to.",
        "Sign out",
        signOut,
      ),
    ),
  );

/** @param {string} name */
async function begin(name) {
  const made = await ensurePlayer(name);
  await showAgain();
  const me = await whoAmI();
  if (me && (!made || me.name !== name.trim())) toast(`You're playing as ${isolated(me.name)}.`);
}

/** @param {Wire.Me | null} me */
function namePanel(me) {
  const blocked = !me && cookiesBlocked();
  return panel(
    "Player",
    absence() === "signed_out" &&
      h("p", {}, "This device was signed out. Sign in again, or give a name to start afresh."),
    me
      ? renameForm(me, () => toast("Your name is saved."))
      : oneFieldForm({ name: "Your name", action: "Save", autocomplete: "nickname" }, begin),
    blocked && h("p", "quiet cookies-blocked", blocked),
    h("a", { href: "/link" }, "Sign in with a recovery code"),
  );
}

/** @type {import("../lib/router.js").Page} */
export default async function settingsPage({ signal }) {
  const me = await refreshMe();
  const banned = absence() === "banned";
  return h(
    "div",
    "stack narrow",
    pageHead(
      "Settings",
      me &&
        h(
          "div",
          "actions",
          me.moderator && linkButton("", "Moderation", "/admin"),
          linkButton("", "My profile", `/p/${me.id}`),
        ),
    ),
    banned ? [bannedPanel(), dataPanel()] : namePanel(me),
    panel("This device", h("div", "actions", themeChoice(), soundChoice())),
    me && [challengesPanel(me), devicesPanel(me, signal), proPanel(me)],
    me && dataPanel(),
  );
}
