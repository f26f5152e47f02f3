// What a screen shows when it may not read its club.

import { keyIn } from "../club/typed.js";
import { fill, h } from "../lib/dom.js";
import { MAX_PASTED } from "../lib/pasted.js";
import { explain, tiles } from "../ui/notices.js";
import { refusalText } from "./refusals.js";

/** @param {import("./feed.js").Refused} refused @param {(key: string) => void} tryKey */
export function keyForm(refused, tryKey) {
  const shut = refused.reason === "shut";
  const heading = h(
    "h1",
    {},
    h("bdi", {}, shut ? "Club closed" : (refused.name ?? "Club not found")),
  );
  const why = h("p", { role: "alert" }, refusalText(refused));
  if (shut || refused.reason === "unknown_code")
    return h("div", "show-locked", tiles(shut ? "SHUT" : "LOST"), heading, why);

  const input = h("input", {
    id: "screen-key",
    required: true,
    maxlength: MAX_PASTED,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    "aria-describedby": "screen-key-help",
  });
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    try {
      tryKey(keyIn(input.value));
    } catch (problem) {
      fill(why, `That is not this club's screen key. ${explain(problem)}`);
    }
  }
  return h(
    "form",
    { class: "show-locked", onsubmit },
    tiles("KEY"),
    heading,
    why,
    h("label", { for: "screen-key" }, "Screen key"),
    h("div", "field-row", input, h("button", "button primary", "Show the club")),
    h("p", { id: "screen-key-help" }, "A host can find it on the club's page, on their phone."),
  );
}
