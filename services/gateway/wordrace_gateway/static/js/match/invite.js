// A match's link, to copy, share or scan.

import { gameTitle } from "../games/catalog.js";
import { h } from "../lib/dom.js";
import { publicLink } from "../lib/site.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { loopbackNote } from "../ui/loopback.js";
import { copyField, share } from "../ui/share.js";

/** @param {Wire.Match} match */
export const matchUrl = (match) => publicLink(`/m/${match.id}`);

/** @param {Wire.Match} match */
export function invitePanel(match) {
  const send = () =>
    share(`Race me at ${gameTitle(match)}. Same letters for us both.`, matchUrl(match));
  return h(
    "div",
    "invite",
    h(
      "div",
      "stack",
      copyField(matchUrl(match), "Link to this match"),
      button("", [icon("share"), "Share the link"], send),
      loopbackNote() ??
        h("p", "quiet", "Friends need no account. They tap the link or scan the code."),
    ),
    h("img", {
      src: `/api/v1/matches/${match.id}/qr.svg`,
      alt: "QR code of the link",
      width: 148,
      height: 148,
    }),
  );
}
