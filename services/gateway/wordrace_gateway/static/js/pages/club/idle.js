// What a club shows while it has no tournament open.

import { hosts } from "../../club/facts.js";
import { hostTools } from "../../club/host/load.js";
import { openLobby } from "../../club/hosting.js";
import { h } from "../../lib/dom.js";
import { reloadRelease } from "../../lib/router.js";
import { button, linkButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { panel } from "../../ui/layout.js";
import { section } from "../../ui/section.js";

/** @param {import("../../club/follow.js").Room} room @param {AbortSignal} signal */
export function idle(room, signal) {
  const { club } = room;
  const lastId = club.last_tournament_id;
  const today = section(async () =>
    (await import("./today.js").catch(reloadRelease)).default(room, signal),
  );
  return h(
    "div",
    "stack",
    panel(
      "Nothing is on just now",
      !hosts(club) && h("p", {}, "The next tournament will show here as soon as a host opens it."),
      h(
        "div",
        "actions",
        hosts(club) && [
          button("primary", [icon("cup"), "Host a game night"], () =>
            openLobby(club).then(room.refresh),
          ),
          button("", "Plan one", async () => (await hostTools()).openPlan(room, null)),
        ],
        lastId && linkButton("", "The last result", `/t/${lastId}`),
      ),
    ),
    today.element,
  );
}
