// A tournament that never began, and why.

import { h } from "../../lib/dom.js";
import { tiles } from "../../ui/notices.js";

/** @type {Record<string, string>} */
const REASONS = {
  host: "A host called it off.",
  too_few_players: "It was due to start, but a round needs two players.",
  abandoned: "No host started it in time.",
  skipped: "Another of the club's tournaments was under way when it was due to start.",
};

/** @type {import("../director.js").MakeScene} */
export function cancelled(_, { end_reason: reason }) {
  const why = h("p", {}, REASONS[reason ?? ""]);
  return {
    element: h("div", "show-message", tiles("OFF"), h("h2", {}, "This tournament is off"), why),
    update() {},
  };
}
