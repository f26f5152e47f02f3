// Every page, loaded when it is first visited. site/pages.py has the same list.

/** @type {import("./lib/router.js").Route[]} */
export const ROUTES = [
  [/^\/$/, () => import("./pages/home.js")],
  [/^\/m\/([^/]+)$/, () => import("./pages/match.js")],
  [/^\/m\/([^/]+)\/replay$/, () => import("./pages/replay.js")],
  [/^\/c\/([^/]+)$/, () => import("./pages/club.js")],
  [/^\/c\/([^/]+)\/screen$/, () => import("./pages/screen.js")],
  [/^\/c\/([^/]+)\/overlay$/, () => import("./pages/overlay.js")],
  [/^\/t\/([^/]+)$/, () => import("./pages/tournament.js")],
  [/^\/daily\/([^/]+)$/, () => import("./pages/daily.js")],
  [/^\/archive$/, () => import("./pages/archive.js")],
  [/^\/leaderboards$/, () => import("./pages/leaderboards.js")],
  [/^\/watch$/, () => import("./pages/watch.js")],
  [/^\/tv$/, () => import("./pages/tv.js")],
  [/^\/games$/, () => import("./pages/games.js")],
  [/^\/inbox$/, () => import("./pages/inbox.js")],
  [/^\/bots$/, () => import("./pages/bots.js")],
  [/^\/p\/([^/]+)$/, () => import("./pages/profile.js")],
  [/^\/me$/, () => import("./pages/settings.js")],
  [/^\/link$/, () => import("./pages/link.js")],
  [/^\/rules$/, () => import("./pages/rules.js")],
  [/^\/learn$/, () => import("./pages/learn.js")],
  [/^\/admin$/, () => import("./pages/admin.js")],
  [/^/, () => import("./pages/missing.js")],
];
