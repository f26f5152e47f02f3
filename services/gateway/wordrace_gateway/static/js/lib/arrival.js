// Mends the address that a visitor arrives at. The gateway has worked out its path already.

import { plain } from "./pasted.js";

const TRACKING = /^(utm_\w+|fbclid|gclid|igsh(id)?|mc_[ce]id|msclkid|si|ref)$/;
// Every value in this site's queries is made of these, so whatever follows came with the link.
const VALUE = /^[^\w-]*([\w-]*)/;

/** @param {string} search */
function mendedQuery(search) {
  const pairs = [...new URLSearchParams(search.slice(1).replace(/\?|&amp;/gi, "&"))];
  const kept = pairs.flatMap(([written, text]) => {
    const name = VALUE.exec(written)?.[1].toLowerCase();
    if (!name || TRACKING.test(name)) return [];
    // The gateway finds a key in whatever surrounds it, and a cursor's case matters.
    const value = name === "key" ? text : (VALUE.exec(plain(text))?.[1] ?? "");
    const cased =
      name === "key" || name === "cursor" ? value : value.toLowerCase().replace(/[_-]$/, "");
    return [text ? `${name}=${encodeURIComponent(cased)}` : name];
  });
  return kept.length ? `?${kept.join("&")}` : "";
}

/** @param {string} path as the browser has it @param {string} search @param {string} hash */
export function mendedAddress(path, search, hash) {
  const meant = document.documentElement.dataset.path;
  // Some apps encode a link's ? or # along with the rest.
  const [, query, fragment] = /(?:%3F(.*?))?(?:%23(.*))?$/i.exec(path) ?? [];
  const buried = query ? `?${query.replace(/%3D/gi, "=").replace(/%26/g, "&")}` : "";
  const tidy = meant || path.replace(/\/+/g, "/").replace(/(.)\/$/, "$1");
  return tidy + mendedQuery(buried + search) + (fragment ? `#${fragment}` : hash);
}
