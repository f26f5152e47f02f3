// The link that signs another device in.

import { api } from "../lib/api.js";
import { fill, h, svg } from "../lib/dom.js";
import { momentText } from "../lib/format.js";
import { lookAgain, refreshMe, session } from "../lib/session.js";
import { publicLink } from "../lib/site.js";
import { after, every } from "../lib/time.js";
import { dialog } from "../ui/controls.js";
import { loopbackNote } from "../ui/loopback.js";
import { copyField } from "../ui/share.js";

const LINK_LIFE_MS = 10 * 60_000;
const WATCH_MS = 2000;
const QUIET_ZONE = 4;

/** @param {string[]} rows where 1 is dark */
function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const bars = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(
      ({ 0: { length }, index }) => `M${index} ${y}h${length}v1h-${length}z`,
    ),
  );
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  return svg(
    "svg",
    { class: "device-qr", viewBox, role: "img", "aria-label": "QR code of the link" },
    svg("rect", { x: -QUIET_ZONE, y: -QUIET_ZONE, width: size, height: size, fill: "#fff" }),
    svg("path", { d: bars.join(""), fill: "#000", "shape-rendering": "crispEdges" }),
  );
}

/** @param {AbortSignal} pageSignal */
export async function linkDevice(pageSignal) {
  const [link, me] = await Promise.all([api.deviceLink(), refreshMe()]);
  if (pageSignal.aborted) return;
  const body = h(
    "div",
    "stack",
    h(
      "p",
      {},
      "Open this link on your other device. Whoever opens it becomes you, so keep it to yourself.",
    ),
    // During an upgrade, a gateway of the release before sends none.
    link.qr?.length ? qrCode(link.qr) : null,
    copyField(publicLink(`/link#${link.code}`), "Sign-in link"),
    loopbackNote(),
    link.expires_at && h("p", "quiet", `It works once, until ${momentText(link.expires_at)}.`),
  );
  const showing = new AbortController();
  const { signal } = showing;
  /** @param {string} text */
  const end = (text) => {
    showing.abort();
    fill(body, h("p", { role: "alert" }, text));
  };
  let devices = me?.devices ?? 0;
  /** @param {Event} event */
  function count(event) {
    const now = /** @type {CustomEvent} */ (event).detail?.devices ?? 0;
    if (now > devices) end("Another device has signed in as you.");
    devices = now;
  }
  dialog("Link another device", body).addEventListener("close", () => showing.abort());
  pageSignal.addEventListener("abort", () => showing.abort(), { signal });
  session.addEventListener("change", count, { signal });
  every(WATCH_MS, signal, () => document.hidden || lookAgain());
  after(LINK_LIFE_MS, signal, () => end("This link has expired. Close this and make another."));
}
