"""Whether a finger can get to every control, scrolling only what a finger can scroll."""

_OUT_OF_REACH = """() => {
  const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const root = document.documentElement;
  const around = (part) => (part ? [part, ...around(part.parentElement)] : []);
  // The body's overflow is the window's.
  const styleOf = (frame) => getComputedStyle(frame === root ? document.body : frame);
  const faults = [];
  for (const control of top.querySelectorAll("a[href], button, input, select, summary")) {
    if (!control.checkVisibility() || control.closest(".skip, .unseen, [inert]")) continue;
    const frames = around(control.parentElement)
      .map((frame) => [frame, frame.scrollLeft, frame.scrollTop]);
    const hit = ["nearest", "center", "end"].some((block) => {
      control.scrollIntoView({block, inline: "nearest"});
      // A script can scroll what hides its overflow, and a finger can't.
      for (const [frame, left, down] of frames) {
        if (styleOf(frame).overflowX === "hidden") frame.scrollLeft = left;
        if (styleOf(frame).overflowY === "hidden") frame.scrollTop = down;
      }
      // A link that wraps has a box for each line.
      const {x, y, width, height} = control.getClientRects()[0];
      const spots = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.2], [0.5, 0.8]];
      return Math.min(width, height) >= 14 && spots.every(([across, down]) =>
        control.contains(document.elementFromPoint(x + width * across, y + height * down)));
    });
    const name = control.ariaLabel ?? (control.textContent || control.value);
    if (!hit) faults.push(`${name} is out of reach`);
    for (const [frame, left, down] of frames) frame.scrollTo(left, down);
  }
  return faults;
}"""


def out_of_reach(page):
    """The controls that are off the screen, covered, or too small to tap."""
    return page.evaluate(_OUT_OF_REACH)
