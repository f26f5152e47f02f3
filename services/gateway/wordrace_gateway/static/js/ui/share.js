// Passing a link or a result on.

import { toast } from "../lib/announce.js";
import { h } from "../lib/dom.js";
import { button, dialog } from "./controls.js";
import { icon } from "./icons.js";
import { loopbackNote, loopbackText } from "./loopback.js";

/** @param {string} text @param {string} name */
export function copyField(text, name) {
  const field = h("input", { readonly: true, value: text, "aria-label": name });
  field.addEventListener("focus", () => field.select());
  const copy = async () => {
    field.select();
    // There is no clipboard API on plain HTTP, as when friends play over a home network.
    const copied = (await toClipboard(text)) || document.execCommand("copy");
    toast(copied ? "Copied." : "Copy the selected text.");
  };
  return h("div", "field-row", field, button("primary", [icon("copy"), "Copy"], copy));
}

/** @param {string} text */
const toClipboard = async (text) =>
  navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );

/** The phone's share sheet, or else the clipboard. @param {string} text @param {string} url */
export async function share(text, url) {
  const warning = loopbackText();
  try {
    // The sheet would hide the warning, and send a link that its reader can't open.
    if (navigator.share && !warning) return await navigator.share({ text, url });
  } catch (failure) {
    if (failure instanceof DOMException && failure.name === "AbortError") return;
  }
  const whole = `${text}\n${url}`;
  if (await toClipboard(whole)) toast(`Copied. ${warning ?? "Paste it to a friend."}`);
  else dialog("Share", copyField(whole.replaceAll("\n", " "), "Text to share"), loopbackNote());
}
