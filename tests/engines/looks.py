"""What a screen must pass in these browsers: it fits a phone, and its controls show."""

import base64
import os
from pathlib import Path

from tests.browser.looks import misfits
from tests.browser.reach import out_of_reach

PHONE = (375, 620)
# The system's theme is dark, so "system" tries the media query and "light" overrides it.
GROUNDS = {"light": "rgb(238, 241, 251)", "system": "rgb(13, 18, 40)"}
# On a busy machine, WebKit now and then leaves part of a screenshot black.
MAX_SCREENSHOTS = 3

# A colour that the browser can't read leaves a control with no ground and no edge.
_UNPAINTED = """() => [...document.querySelectorAll(
    ".button:not(.link), .strip, .strip :checked + span, .panel, .sheet, .combo, dialog, select"
  )]
  .filter((part) => part.checkVisibility())
  .filter((part) => getComputedStyle(part).backgroundColor === "rgba(0, 0, 0, 0)")
  .map((part) => `${part.className} ${part.textContent} has no ground`)"""

_FAINT = """async (png) => {
  const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
  const picture = await createImageBitmap(new Blob([bytes], {type: "image/png"}));
  const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
  canvas.drawImage(picture, 0, 0);
  const linear = (value) => (value / 255) ** 2.2;
  const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const faults = [];
  let seen = 0;
  // A column is a clear pane over the board.
  for (const control of top.querySelectorAll("a, button:not(.column), select, .strip label")) {
    const {x, y, width, height, right, bottom} = control.getBoundingClientRect();
    const inView = x >= 0 && y >= 0 && right <= innerWidth && bottom <= innerHeight;
    const onTop = inView &&
      control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    if (!onTop || width < 2 || control.matches(":disabled, [aria-disabled=true]")) continue;
    const {data} = canvas.getImageData(x, y, width, height);
    let [darkest, lightest] = [1, 0];
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue] = [...data.subarray(at, at + 3)].map(linear);
      const light = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
      [darkest, lightest] = [Math.min(darkest, light), Math.max(lightest, light)];
    }
    seen++;
    // A card that is on the rail leaves only its outline.
    const least = control.ariaPressed === "true" ? 1.5 : 3;
    if ((lightest + 0.05) / (darkest + 0.05) < least)
      faults.push(`${control.ariaLabel ?? control.textContent} can't be seen`);
  }
  return seen || document.querySelector(".show") ? faults : ["no control is in view"];
}"""


def unseen_controls(page, name=None):
    """Those with no ground, and those whose pixels on the screen have too little contrast."""
    for _ in range(MAX_SCREENSHOTS):
        png = page.screenshot()
        if not (faint := page.evaluate(_FAINT, png)):
            break
    if name and (folder := os.environ.get("WORDRACE_TEST_SCREENSHOTS")):
        Path(folder, f"{name}.png").write_bytes(base64.b64decode(png))
    return page.evaluate(_UNPAINTED) + faint


def ground(page):
    return page.evaluate("() => getComputedStyle(document.body).backgroundColor")


def inspect(page, name):
    faults = misfits(page) + out_of_reach(page)
    assert faults == [], f"{name}: {faults}"
    for theme, colour in GROUNDS.items():
        page.evaluate("(theme) => { document.documentElement.dataset.theme = theme }", theme)
        assert ground(page) == colour, f"{name}, {theme}"
        unseen = unseen_controls(page, f"{page.engine}.{name}.{theme}")
        assert unseen == [], f"{name}, {theme}: {unseen}"
