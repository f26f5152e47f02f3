"""What every screen must pass, at phone and at desktop size.

With WORDRACE_TEST_SCREENSHOTS set to a folder, each screen is checked in both themes at both
sizes, and its pictures are saved there.
"""

import os
from functools import cache
from pathlib import Path

PHONE = {"width": 360, "height": 660}
DESKTOP = {"width": 1280, "height": 760}
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"

_RUN_AXE = """async () => {
  const rules = {"target-size": {enabled: true}};
  const options = {resultTypes: ["violations"], preload: false, rules};
  const {violations} = await axe.run(options);
  return violations
    .filter(({impact}) => impact === "serious" || impact === "critical")
    .flatMap(({id, nodes}) => nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`));
}"""

_MISFITS = """async () => {
  // A font that is still on its way, or a part that is still fading in, would be misjudged.
  const ending = document.getAnimations().filter(({effect}) => effect.getTiming().iterations === 1);
  await Promise.allSettled([document.fonts.ready, ...ending.map(({finished}) => finished)]);
  const root = document.documentElement;
  const faults = root.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  if (!document.querySelector(".race")) {
    for (const part of document.querySelectorAll("main :is(b, button, .tag)")) {
      let frame = part.parentElement;
      while (frame && getComputedStyle(frame).overflowX === "visible") frame = frame.parentElement;
      if (!frame || !["hidden", "clip"].includes(getComputedStyle(frame).overflowX)) continue;
      const over = part.getBoundingClientRect().right - frame.getBoundingClientRect().right;
      if (over > 1 && frame.clientWidth > 1) faults.push(`${part.textContent} is cut off`);
    }
    return faults;
  }
  const race = document.querySelector(".race");
  if (Math.max(root.scrollHeight, race.scrollHeight) > innerHeight) {
    faults.push("the race scrolls");
  }
  const parts = ".bar, .alerts, .coach, .seat-head, .board, .tray, .combo, .note, .prize, " +
    ".shared, .plays, .readout, .rail, .hand, .moves, .hints";
  const boxes = [...document.querySelectorAll(parts)]
    .filter((part) => part.checkVisibility() && !part.closest("dialog"))
    .map((part) => [part, part.getBoundingClientRect()]);
  for (const [index, [part, a]] of boxes.entries()) {
    if (a.left < -1 || a.top < -1 || a.right > innerWidth + 1 || a.bottom > innerHeight + 1) {
      faults.push(`${part.className} is off the screen`);
    }
    for (const [other, b] of boxes.slice(0, index)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 1 && !other.contains(part)) {
        faults.push(`${part.className} overlaps ${other.className}`);
      }
    }
  }
  return faults;
}"""


@cache
def _axe_source():
    assert AXE.exists(), "run `npm ci` for axe-core"
    return AXE.read_text()


def misfits(page):
    return page.evaluate(_MISFITS)


def photograph(page, name):
    if folder := os.environ.get("WORDRACE_TEST_SCREENSHOTS"):
        whole = not page.locator("dialog").count()
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=whole)


def serious_faults(page):
    """What axe finds."""
    if not page.evaluate("'axe' in window"):
        # `page.evaluate` would copy and parse this large script several times.
        tools = page.context.new_cdp_session(page)
        tools.send("Runtime.evaluate", {"expression": f"{_axe_source()};0"})
        tools.detach()
    return page.evaluate(_RUN_AXE)


def inspect(page, name):
    """The screen fits, and axe finds nothing serious in it."""
    views = [("desktop", DESKTOP, "dark"), ("phone", PHONE, "light")]
    if os.environ.get("WORDRACE_TEST_SCREENSHOTS"):
        views = [("desktop", DESKTOP, "light"), ("phone", PHONE, "dark"), *views]
    for device, size, theme in views:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=theme)
        photograph(page, f"{name}.{device}.{theme}")
        faults = misfits(page) + serious_faults(page)
        assert not faults, f"{name}, {device}, {theme}: {faults}"
