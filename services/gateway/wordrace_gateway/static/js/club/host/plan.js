// The form that plans a tournament, or changes one that has not begun.

import { fill, h } from "../../lib/dom.js";
import { toast } from "../../lib/announce.js";
import { Problem } from "../../lib/api.js";
import { msUntil } from "../../lib/time.js";
import { button, choice, dialog } from "../../ui/controls.js";
import { explain } from "../../ui/notices.js";
import { tournaments } from "../api.js";
import { usualRounds } from "../hosting.js";
import { lengthOptions, roundList, select } from "./round-list.js";

const BREAKS_S = [15, 30, 45, 60, 120, 300];
const HOUR_MS = 3_600_000;
/** @type {[string, string][]} */
const REPEATS = [
  ["", "Just once"],
  ["hourly", "Every hour"],
  ["daily", "Every day"],
  ["weekly", "Every week"],
];

/** As a `datetime-local` field wants it. @param {Date} moment */
const wallClock = (moment) =>
  new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/** On the hour, and at least half an hour from now by the server's clock. */
function nextHour() {
  const moment = new Date(-msUntil(new Date(0).toISOString()) + 1.5 * HOUR_MS);
  moment.setMinutes(0);
  return moment;
}

/**
 * The new one is made first, so that a refusal leaves the old as it was.
 * @param {string} clubId @param {Wire.NewTournament} body @param {Wire.Tournament | null} old
 * @returns {Promise<string | undefined>} a warning, if the old one could not be ended
 */
async function save(clubId, body, old) {
  await tournaments.create(clubId, body);
  if (!old) return undefined;
  try {
    if (old.repeat) await tournaments.act(old.id, "stop-repeat");
    await tournaments.act(old.id, "end");
  } catch (problem) {
    // Saving again would make a third, so the form must close all the same.
    return `The new one is made, but the old one is still open. ${explain(problem)}`;
  }
  return undefined;
}

/** @param {import("../follow.js").Room} room @param {Wire.Tournament | null} old the lobby to replace */
export function openPlan(room, old) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const list = roundList(old?.rounds ?? usualRounds());
  /** @type {[string, string][]} */
  const breaks = lengthOptions(BREAKS_S, old?.break_s).map(([value, text]) => [
    value,
    `By itself, after ${text}`,
  ]);
  const pause = select(
    "Later rounds start",
    [["", "When a host says"], ...breaks],
    `${old?.break_s ?? ""}`,
  );
  const start = h("input", {
    type: "datetime-local",
    value: wallClock(old?.starts_at ? new Date(old.starts_at) : nextHour()),
  });
  const repeat = select("Repeat", REPEATS, old?.repeat ?? "");
  const schedule = h(
    "div",
    { class: "stack", hidden: !old?.starts_at },
    h("label", "field", `Date and time (${timeZone.replaceAll("_", " ")})`, start),
    h("label", "field", "Repeat", repeat),
  );
  const error = h("p", { class: "error", role: "alert" });

  /** @returns {Wire.NewTournament} */
  function body() {
    const plan = { rounds: list.rounds, break_s: pause.value ? Number(pause.value) : null };
    if (schedule.hidden) return plan;
    if (!start.value) throw new Problem(400, "bad_start", "Choose a date and a time.");
    const every = /** @type {Wire.NewTournament["repeat"]} */ (repeat.value || null);
    return { ...plan, starts_at: `${start.value}:00`, repeat: every, time_zone: timeZone };
  }

  async function submit() {
    try {
      const warning = await save(room.club.id, body(), old);
      box.close();
      if (warning) toast(warning);
      await room.refresh();
    } catch (problem) {
      fill(error, explain(problem));
    }
  }

  const box = dialog(
    old ? "Change the plan" : "Plan a tournament",
    list.element,
    choice(
      "Round 1 starts",
      [
        ["host", "When a host says"],
        ["time", "At a set time"],
      ],
      schedule.hidden ? "host" : "time",
      (value) => {
        schedule.hidden = value === "host";
      },
    ),
    schedule,
    h("label", "field", "Later rounds start", pause),
    old &&
      old.standings.length > 0 &&
      h("p", "quiet", "Players move to the new lobby as soon as their phones have this page open."),
    error,
    button("primary big", old ? "Save" : "Make the tournament", submit),
  );
}
