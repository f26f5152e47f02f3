import { svg } from "../lib/dom.js";

const PATHS = {
  back: "M14 5l-7 7 7 7",
  next: "M10 5l7 7-7 7",
  down: "M12 4v15m-6-6l6 6 6-6",
  bell: "M4 18c2-2 2-5 2-8a6 6 0 0112 0c0 3 0 6 2 8zm6 3h4",
  bolt: "M13 3L5 14h6l-1 7 9-12h-6z",
  bot: "M5 9h14v10H5zm7 0V5m-3 8v2m6-2v2M2 13v3m20-3v3",
  bulb: "M9.5 20.5h5M9 17c0-3-3-3.5-3-8a6 6 0 0112 0c0 4.5-3 5-3 8z",
  check: "M5 13l4 4L19 7",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  crown: "M4 18L3 7l5 4 4-6 4 6 5-4-1 11z",
  cup: "M7 4h10v6a5 5 0 01-10 0zm0 2H3c0 4 1 6 4 6m10-6h4c0 4-1 6-4 6m-5 3v5m-4 0h8",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zm7.5 0a2.5 2.5 0 105 0 2.5 2.5 0 10-5 0",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  flame: "M12 3c1 5 6 6 6 12a6 6 0 01-12 0c0-2 1-4 2-5l2 2c2-3 1-6 2-9z",
  list: "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
  menu: "M4 7h16M4 12h16M4 17h16",
  more: "M5 12h.5m6.25 0h.5m6.25 0h.5",
  screen: "M3 5h18v12H3zm5 16h8",
  pause: "M8 5v14m8-14v14",
  person: "M8 8a4 4 0 108 0 4 4 0 10-8 0M4 21c1-8 15-8 16 0",
  play: "M7 4l13 8-13 8z",
  again: "M20 4v5h-5m5 0a8.5 8.5 0 1 0 .5 5",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  shield: "M12 3l8 3c0 8-2 12-8 15-6-3-8-7-8-15z",
};

/** @param {keyof typeof PATHS} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: PATHS[name] }),
  );
