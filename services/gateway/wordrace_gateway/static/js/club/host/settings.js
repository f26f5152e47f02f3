// A club's settings.

import { toast } from "../../lib/announce.js";
import { h } from "../../lib/dom.js";
import { button, confirm, dialog } from "../../ui/controls.js";
import { oneFieldForm } from "../../ui/forms.js";
import { icon } from "../../ui/icons.js";
import { explain } from "../../ui/notices.js";
import { clubs } from "../api.js";
import { openPlan } from "./plan.js";
import { openScreen } from "./screen.js";

const REPLACED = {
  code: ["code", "The old code, link and QR code stop working for newcomers. Members stay in."],
  "screen-key": [
    "screen key",
    "Screens and overlays that have the old key stop until they get the new one.",
  ],
};

/** @param {import("../follow.js").Room} room */
export function openSettings(room) {
  const { club } = room;
  /** @param {Wire.ClubChange} body */
  const change = (body) => clubs.change(club.id, body).then(room.refresh);

  /** @param {string} text @param {"closed" | "reactions"} field */
  function toggle(text, field) {
    const box = h("input", { type: "checkbox", checked: club[field] });
    box.addEventListener("change", () =>
      change({ [field]: box.checked }).catch((problem) => {
        box.checked = room.club[field];
        toast(explain(problem));
      }),
    );
    return h("label", "check", box, text);
  }

  /** A button that gives way to another dialog. @param {import("../../lib/dom.js").Child} text @param {() => unknown} open */
  const onward = (text, open) =>
    button("", text, () => {
      settings.close();
      open();
    });

  /** @param {keyof typeof REPLACED} what */
  function replacer(what) {
    const [noun, cost] = REPLACED[what];
    const work = () => clubs.replace(club.id, what).then(room.refresh);
    return onward(`Replace the ${noun}`, () =>
      confirm(`Replace the ${noun}?`, cost, "Replace it", work, "danger"),
    );
  }

  const settings = dialog(
    "Club settings",
    h(
      "div",
      "actions",
      onward([icon("screen"), "Big screen"], () => openScreen(room.club)),
      onward([icon("cup"), "Plan a tournament"], () => openPlan(room, null)),
    ),
    oneFieldForm({ name: "Club name", action: "Save", value: club.name }, async (name) => {
      await change({ name });
      toast("Saved.");
    }),
    toggle("Players can send emoji reactions", "reactions"),
    toggle("Closed to newcomers", "closed"),
    h("div", "actions", replacer("code"), replacer("screen-key")),
    h(
      "p",
      "quiet",
      club.public ? "This club is public, so anyone can watch." : "This club is private.",
    ),
  );
}
