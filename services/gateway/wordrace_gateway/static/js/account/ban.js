// The line that tells a banned player so, above every page.

import { banText } from "../lib/api.js";
import { byId, fill, h } from "../lib/dom.js";
import { absence, session } from "../lib/session.js";

export function followBan() {
  const line = byId("ban");
  session.addEventListener("change", () => {
    line.hidden = absence() !== "banned";
    if (!line.hidden) fill(line, banText(), " ", h("a", { href: "/me" }, "Your data"));
  });
}
