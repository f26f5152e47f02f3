// A club's code, to read out, scan or share.

import { h } from "../lib/dom.js";
import { publicLink, siteName } from "../lib/site.js";
import { button, dialog } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { loopbackNote } from "../ui/loopback.js";
import { tiles } from "../ui/notices.js";
import { copyField, share } from "../ui/share.js";
import { clubAddress } from "./facts.js";

/** @param {Wire.Club} club */
const linkOf = (club) => publicLink(clubAddress(club));

/** @param {Wire.Club} club one whose code the viewer has */
export function invitePanel(club) {
  const code = club.code ?? "";
  const send = () => share(`Join ${club.name} on Wordrace. The code is ${code}.`, linkOf(club));
  return h(
    "div",
    "club-invite",
    h(
      "div",
      "stack",
      h("p", {}, "Scan, or go to ", h("b", {}, siteName()), " and type"),
      tiles(code),
      button("small", [icon("share"), "Share the link"], send),
    ),
    h("img", {
      src: `/api/v1/club-codes/${code}/qr.svg`,
      alt: "QR code of the link",
      width: 160,
      height: 160,
    }),
    loopbackNote(),
    club.closed && h("p", "error", "The club is closed to newcomers, so only members can get in."),
  );
}

/** @param {Wire.Club} club */
export const openInvite = (club) =>
  dialog("Invite players", invitePanel(club), copyField(linkOf(club), "Link to this club"));
