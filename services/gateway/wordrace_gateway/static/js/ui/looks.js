// This device's sound and theme.

import { pref, setPref } from "../lib/prefs.js";
import { sound } from "../lib/sound.js";
import { choice } from "./controls.js";

export const soundChoice = () =>
  choice(
    "Sound",
    [
      ["off", "Off"],
      ["on", "On"],
    ],
    pref("sound"),
    (value) => {
      setPref("sound", value);
      sound("word");
    },
  );

export const themeChoice = () =>
  choice(
    "Theme",
    [
      ["system", "Auto"],
      ["light", "Light"],
      ["dark", "Dark"],
    ],
    pref("theme"),
    (value) => {
      setPref("theme", value);
      document.documentElement.dataset.theme = value;
    },
  );
