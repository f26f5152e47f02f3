// Ways to get the big screen in front of a room or a stream.

import { h } from "../../lib/dom.js";
import { publicLink, siteName } from "../../lib/site.js";
import { dialog } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { loopbackNote } from "../../ui/loopback.js";
import { copyField } from "../../ui/share.js";
import { clubAddress } from "../facts.js";

/** @param {Wire.Club} club as a host has it */
export function openScreen(club) {
  const key = club.screen_key ?? "";
  const path = `${clubAddress(club)}/screen`;
  /** @param {string} page */
  const codeless = (page) => publicLink(`/c/${club.id}/${page}?key=${key}`);
  dialog(
    "The big screen",
    h(
      "a",
      {
        class: "button primary big",
        href: `${path}?key=${key}`,
        target: "_blank",
        "data-external": true,
      },
      icon("screen"),
      "Open it on this device",
    ),
    h("h3", {}, "On a television"),
    h(
      "ol",
      "steps",
      h(
        "li",
        {},
        h(
          "span",
          {},
          "In its browser, go to ",
          h("b", "to-type", h("span", {}, siteName()), h("span", {}, path)),
        ),
      ),
      !club.public &&
        h(
          "li",
          {},
          h("span", {}, "Type this key ", h("b", "to-type", key.match(/.{1,4}/g)?.join(" "))),
        ),
    ),
    loopbackNote(),
    h("h3", {}, "In a stream"),
    h("p", "quiet", "These links don't show the code, so viewers can't join."),
    h(
      "div",
      "field",
      h("b", {}, "The screen"),
      copyField(codeless("screen"), "Link to the screen"),
    ),
    h(
      "div",
      "field",
      h("b", {}, "The standings alone"),
      copyField(codeless("overlay"), "Link to the overlay"),
    ),
  );
}
