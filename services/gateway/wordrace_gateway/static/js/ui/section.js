// A part of a page that fetches what it shows.

import { h, refill } from "../lib/dom.js";
import { button } from "./controls.js";
import { empty, explain } from "./notices.js";

/** @param {() => Promise<import("../lib/dom.js").Child>} build */
export function section(build) {
  const element = h("div", "stack", h("p", "quiet", "Loading…"));
  let asked = 0;
  async function reload() {
    const turn = ++asked;
    const content = await build().catch((problem) =>
      empty("This can't be shown", explain(problem), button("", "Try again", reload)),
    );
    if (turn === asked) refill(element, content);
  }
  reload();
  return { element, reload };
}
