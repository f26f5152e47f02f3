// Passing a link or a result on.

import { toast } from "../lib/announce.js";
import { h } from "../lib/dom.js";
import { button, dialog } from "./controls.js";
import { icon } from "./icons.js";
import { loopbackNote, loopbackText } from "./loopback.js";

const MAX_ROWS = 10;

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function copyButtonOf(field) {
  const select = () => field.setSelectionRange(0, field.value.length);
  field.addEventListener("focus", select);
  return button("primary", [icon("copy"), "Copy"], async () => {
    field.select();
    // On an iPhone, `select` alone selects nothing.
    select();
    // There is no clipboard API on plain HTTP, as when friends play over a home network.
    const copied = (await toClipboard(field.value)) || document.execCommand("copy");
    toast(copied ? "Copied." : "Copy the selected text.");
  });
}

/** @param {string} text @param {string} name */
export function copyField(text, name) {
  const field = h("input", { readonly: true, value: text, "aria-label": name });
  return h("div", "field-row", field, copyButtonOf(field));
}

/** For text that must be seen whole. @param {string} text @param {string} name */
export function copyBlock(text, name, style = "") {
  const attributes = { class: `copy-block ${style}`, readonly: true, "aria-label": name };
  const field = h("textarea", attributes, text);
  const fit = () => {
    field.rows = 1;
    while (field.scrollHeight > field.clientHeight + 1 && field.rows < MAX_ROWS) field.rows++;
  };
  // Its lines can be counted only once it is in the page.
  requestAnimationFrame(fit);
  return { field, copyButton: copyButtonOf(field) };
}

/** @param {string} text */
const toClipboard = async (text) =>
  navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );

/**
 * Copies it, or where there is a share sheet, offers both. Not every sheet has a way to copy.
 * @param {string} text @param {string} url
 */
export async function share(text, url) {
  const warning = loopbackText();
  const whole = `${text}\n${url}`;
  // The sheet would hide the warning, and send a link that its reader can't open.
  const hasSheet = Boolean(navigator.share) && !warning;
  if (!hasSheet && (await toClipboard(whole)))
    return toast(`Copied. ${warning ?? "Paste it to a friend."}`);

  async function openSheet() {
    try {
      await navigator.share({ text, url });
      element.close();
    } catch (failure) {
      const calledOff = failure instanceof DOMException && failure.name === "AbortError";
      if (!calledOff) toast("This browser wouldn't share it. Copy it instead.");
    }
  }
  const { field, copyButton } = copyBlock(whole, "Text to share");
  const send = hasSheet && button("primary", [icon("share"), "Send with an app"], openSheet);
  copyButton.classList.toggle("primary", !hasSheet);
  const element = dialog("Share", field, loopbackNote(), h("div", "actions", send, copyButton));
}
