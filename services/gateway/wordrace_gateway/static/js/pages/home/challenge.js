// The form for challenging a friend.

import { gameTitle, listingOf } from "../../games/catalog.js";
import { h } from "../../lib/dom.js";
import { clockText } from "../../lib/format.js";
import { STANDARD_CLOCK_S, startMatch } from "../../match/start.js";
import { button, choice, dialog } from "../../ui/controls.js";

const SEATS = [2, 3, 4, 5, 6, 7, 8];
const CLOCKS_S = [30, 60, 120, 180, 240, 360, 600, 900];
const PACES = {
  live: "Everyone starts together.",
  anytime: "You play now. Friends race your ghost within a week.",
};

/** @param {import("../../match/start.js").Table} table */
export function openChallenge({ game, level }) {
  /** @type {keyof typeof PACES} */
  let pace = "live";
  let seats = 2;
  const clock = h(
    "select",
    {},
    CLOCKS_S.map((seconds) => {
      const standard = seconds === STANDARD_CLOCK_S;
      return h(
        "option",
        { value: seconds, selected: standard },
        clockText(seconds * 1000),
        standard && " (standard)",
      );
    }),
  );
  const clockField = h(
    "label",
    "field",
    "Clock",
    clock,
    h("span", "quiet", "Live races on the standard clock count for the leaderboard."),
  );
  const listed = h("input", { type: "checkbox" });
  const paceNote = h("p", "quiet", PACES[pace]);

  /** @param {string} value */
  function choosePace(value) {
    pace = value === "live" ? "live" : "anytime";
    paceNote.textContent = PACES[pace];
    clockField.hidden = pace === "anytime" && !listingOf(game)?.anytime_clock;
  }

  const create = () =>
    startMatch({
      game,
      level,
      mode: "challenge",
      pace,
      seats,
      listed: listed.checked,
      clock_s: clockField.hidden ? null : Number(clock.value),
    });

  dialog(
    gameTitle({ game, level }),
    h(
      "div",
      "field",
      choice(
        "When",
        [
          ["live", "Live"],
          ["anytime", "Anytime"],
        ],
        pace,
        choosePace,
      ),
      paceNote,
    ),
    choice(
      "Seats",
      SEATS.map((count) => [`${count}`, `${count}`]),
      `${seats}`,
      (value) => (seats = Number(value)),
    ),
    clockField,
    h("label", "check", listed, "List it, so that anyone can watch"),
    button("primary big", "Create the race", create),
  );
}
