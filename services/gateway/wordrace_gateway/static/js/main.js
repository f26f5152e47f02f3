// The shell around every page.

import { followBan } from "./account/ban.js";
import { followSwaps } from "./account/swaps.js";
import { byId, fill, h } from "./lib/dom.js";
import { startRouter } from "./lib/router.js";
import { session } from "./lib/session.js";
import { currentPath, prefixed } from "./lib/site.js";
import { ROUTES } from "./routes.js";
import { icon } from "./ui/icons.js";

const NAV = /** @type {const} */ ([
  ["/", "Play", "play"],
  ["/watch", "Watch", "eye"],
  ["/leaderboards", "Leaders", "cup"],
  ["/games", "My games", "list"],
]);

// Nobody stands by these, and they take the whole window.
const SCREENS = /^\/c\/.+\/(screen|overlay)$/;

/** @type {{playerId?: string, end: AbortController}} */
let inbox = { end: new AbortController() };

/** A stranger has no inbox, and is spared its code. @param {Wire.Me | null} me */
function followInboxOf(me) {
  if (me?.id === inbox.playerId || SCREENS.test(currentPath())) return;
  inbox.end.abort();
  inbox = { playerId: me?.id, end: new AbortController() };
  const { signal } = inbox.end;
  if (!me) return;
  // Every page works without it.
  import("./inbox/follow.js").then(
    ({ followInbox }) => signal.aborted || followInbox(signal),
    () => {},
  );
}

/** @param {Wire.Me | null} me */
function showPlayer(me) {
  followInboxOf(me);
  fill(byId("whoami"), icon("person"), h("bdi", {}, me?.name ?? "Settings"));
  byId("whoami").ariaLabel = me && `${me.name}: settings`;
  byId("admin-link").hidden = !me?.moderator;
}

function showConnection() {
  byId("offline").hidden = navigator.onLine;
}

async function registerWorker() {
  const script = prefixed("/worker.js");
  const types = /** @type {any} */ (window).trustedTypes;
  const policy = types?.createPolicy("worker", { createScriptURL: () => script });
  await navigator.serviceWorker?.register(policy?.createScriptURL("") ?? script);
}

fill(
  byId("nav"),
  NAV.map(([href, text, name]) => h("a", { href }, icon(name), text)),
);
showPlayer(null);
session.addEventListener("change", (event) =>
  showPlayer(/** @type {CustomEvent} */ (event).detail),
);
followSwaps();
followBan();
addEventListener("online", showConnection);
addEventListener("offline", showConnection);
showConnection();
// Without the worker, only the offline page is lost.
startRouter(ROUTES).then(() => registerWorker().catch(() => {}));
