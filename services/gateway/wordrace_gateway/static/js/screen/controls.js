// The buttons for full screen and sound, which go with the pointer when nobody is using it.

import { h } from "../lib/dom.js";
import { pref, setPref } from "../lib/prefs.js";
import { sound } from "../lib/sound.js";

const IDLE_MS = 3000;

/** @param {HTMLElement} screen is marked `data-idle` while nobody is at it @param {AbortSignal} signal */
export function displayControls(screen, signal) {
  let timer = 0;
  function stir() {
    screen.toggleAttribute("data-idle", false);
    clearTimeout(timer);
    timer = setTimeout(() => screen.toggleAttribute("data-idle", true), IDLE_MS);
  }

  function toggleSound() {
    setPref("sound", pref("sound") === "on" ? "off" : "on");
    sound("word");
    label();
  }

  function toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen().catch(() => {});
  }

  const soundButton = h("button", { class: "button", onclick: toggleSound });
  const fullButton = h("button", { class: "button primary", onclick: toggleFullScreen });
  function label() {
    soundButton.textContent = pref("sound") === "on" ? "Turn sound off" : "Turn sound on";
    fullButton.textContent = document.fullscreenElement ? "Leave full screen" : "Full screen";
  }

  for (const type of ["pointermove", "pointerdown", "keydown"])
    addEventListener(type, stir, { signal });
  document.addEventListener("fullscreenchange", label, { signal });
  label();
  stir();
  return h("div", "show-controls", soundButton, document.fullscreenEnabled && fullButton);
}
