// Where this site is. It may be under a path, such as /games/wordrace, which only this module and
// theme.js know of. Everywhere else, a path such as `/m/ID` starts from the site's own home page.

const { prefix = "", publicUrl } = document.documentElement.dataset;

/** A path of this site, as the browser needs it. @param {string} path */
export const prefixed = (path) => prefix + path;

/** The other way: null if it lies outside this site. @param {string} pathname */
export const unprefixed = (pathname) =>
  `${pathname}/`.startsWith(`${prefix}/`) ? pathname.slice(prefix.length) || "/" : null;

/** The gateway's own port also serves each page with no prefix. */
export const currentPath = () => unprefixed(location.pathname) ?? location.pathname;

/** @param {string} path under /api/v1 */
export const socketUrl = (path) =>
  location.origin.replace("http", "ws") + prefixed(`/api/v1${path}`);

/** Sites under one origin share its storage and its locks. @param {string} name */
export const storageKey = (name) => `wordrace${prefix}.${name}`;

/**
 * A link for another device. The host may be at localhost while their friends use another address.
 * @param {string} path
 */
export const publicLink = (path) => (publicUrl || location.origin + prefix) + path;

/** The public address, for someone to type. */
export const siteName = () => decodeURI(publicLink("").replace(/^https?:\/\//, ""));

// The URL parser has already put each form of an IP address in its usual one.
const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/;

/** The public address leads each device to itself. */
export const isLoopback = () => LOOPBACK.test(new URL(publicLink("/")).hostname);
