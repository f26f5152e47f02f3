// A host's orders. Each names its round, so that a second tap can't act on the next.

import { tournaments } from "../club/api.js";
import { hosts, isOn } from "../club/facts.js";
import { hostTools } from "../club/host/load.js";
import { h, redraw } from "../lib/dom.js";
import { button, confirm } from "../ui/controls.js";
import { icon } from "../ui/icons.js";

/** @import { Room } from "../club/follow.js" */

const FEWEST_PLAYERS = 2;

/** @param {Wire.Tournament} tournament */
export const cutButton = ({ id, round }, style = "") =>
  button(style, "Cut the round short", () =>
    confirm("Cut the round short?", "Everyone gets 15 more seconds at most.", "Cut it short", () =>
      tournaments.order(id, "cut", round),
    ),
  );

/** @param {Wire.Tournament} tournament @param {Room} room */
function endButtons({ id, status, repeat }, room) {
  /** @param {string} text @param {string} cost @param {string} yes @param {"end" | "stop-repeat"} verb */
  const ending = (text, cost, yes, verb) =>
    button("small danger", text, () =>
      confirm(`${text}?`, cost, yes, () => tournaments.act(id, verb).then(room.refresh), "danger"),
    );
  const offCost = repeat
    ? "This one won't be played. The next of its repeat still will."
    : "It won't be played.";
  return [
    status === "waiting" && ending("Call it off", offCost, "Yes, call it off", "end"),
    status === "between" &&
      ending(
        "End the tournament",
        "The table stands as it is, and the other rounds aren't played.",
        "Yes, end it",
        "end",
      ),
    repeat &&
      ending(
        "Stop the repeat",
        "This one stays, and none follows it.",
        "Yes, stop it",
        "stop-repeat",
      ),
  ];
}

/** @param {Wire.Tournament} tournament @param {Room} room @param {boolean} enough */
function nextOrder({ id, status, round, starts_at: startsAt }, room, enough) {
  if (status === "playing") return null;
  if (status === "finished" || status === "cancelled") {
    const again = () => tournaments.act(id, "again").then(room.refresh);
    return (
      !room.club.tournaments.some(isOn) &&
      button("primary big", [icon("again"), "Run it again"], again)
    );
  }
  const early = status === "waiting" && startsAt;
  const start = button(
    early ? "" : "primary big",
    [icon("play"), `Start round ${round + 1}${early ? " now" : ""}`],
    () => tournaments.order(id, "start", round + 1),
  );
  start.disabled = !enough;
  return [start, !enough && h("p", "quiet", "A round needs two players.")];
}

/** `lead` holds the order that moves the evening on, and `element` the rest. @param {Room} room */
export function hostActions(room) {
  const lead = h("div", "actions");
  const element = h("div", "actions");
  /** @type {Wire.Tournament} */
  let latest;
  return {
    lead,
    element,
    /** @param {Wire.Tournament} tournament */
    update(tournament) {
      latest = tournament;
      const { status, round, repeat, ended_at: endedAt } = tournament;
      const hosting = hosts(room.club);
      const enough = tournament.standings.filter(({ away }) => !away).length >= FEWEST_PLAYERS;
      const facts = [hosting, status, round, repeat];
      redraw(
        lead,
        [facts, enough, room.club.tournaments.some(isOn)],
        () => hosting && nextOrder(tournament, room, enough),
      );
      redraw(element, facts, () =>
        hosting && !endedAt
          ? [
              button("small", [icon("screen"), "Big screen"], async () =>
                (await hostTools()).openScreen(room.club),
              ),
              status === "waiting" &&
                button("small", "Change the plan", async () =>
                  (await hostTools()).openPlan(room, latest),
                ),
              status === "playing" && cutButton(tournament, "small"),
              endButtons(tournament, room),
            ]
          : null,
      );
    },
  };
}
