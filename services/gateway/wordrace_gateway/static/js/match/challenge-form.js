// The form for a challenge: to anyone with its link, or to the players whom it names.

import { chooseGame, gameOptions, gameTitle, listingOf, playableGames } from "../games/catalog.js";
import { h, refill } from "../lib/dom.js";
import { clockText, isolated } from "../lib/format.js";
import { pref } from "../lib/prefs.js";
import { levelOf, levelOptions } from "../lib/rules.js";
import { button, choice, dialog } from "../ui/controls.js";
import { playerName } from "../ui/players.js";
import { STANDARD_CLOCK_S, startChallenge, strengthOf } from "./start.js";

/** @import { Wish } from "./challenging.js" */

const SEATS = ["2", "3", "4", "5", "6", "7", "8"];
const CLOCKS_S = [30, 60, 120, 180, 240, 360, 600, 900];
const PACES = {
  live: "Everyone starts together.",
  anytime: "You play now. Friends race your ghost within a week.",
};
const VIEWS = {
  fair: "Scores are live, and boards keep in step, so nobody can copy.",
  open: "Every board shows as it is played. Best among friends.",
};
const BEST_OF = /** @type {const} */ ([3, 5, 7]);

/** @param {import("../lib/dom.js").Child} text @param {boolean} checked @param {(checked: boolean) => void} change */
const check = (text, checked, change) =>
  h(
    "label",
    "check",
    h("input", { type: "checkbox", checked, onchange: (event) => change(event.target.checked) }),
    text,
  );

/** @param {number} chosen @param {(seconds: number) => void} choose */
function clockField(chosen, choose) {
  const options = CLOCKS_S.map((seconds) =>
    h(
      "option",
      { value: seconds, selected: seconds === chosen },
      clockText(seconds * 1000),
      seconds === STANDARD_CLOCK_S && " (standard)",
    ),
  );
  return h(
    "label",
    "field",
    "Clock",
    h("select", { onchange: (event) => choose(Number(event.target.value)) }, options),
    h("span", "quiet", "Live races on the standard clock count for the leaderboard."),
  );
}

/** @param {Wish} wish */
export function challengeForm({ rivals = [], games: playable, ...wish }) {
  const games = playableGames().filter(
    ({ id, modes }) => modes.includes("challenge") && (playable?.includes(id) ?? true),
  );
  const form = {
    game: (chooseGame(games, wish.game ?? pref("game")) ?? games[0]).id,
    level: wish.level ?? pref("level"),
    pace: "live",
    seats: "2",
    bestOf: "1",
    view: "fair",
    clockS: STANDARD_CLOCK_S,
    listed: false,
    /** Until it is chosen, it follows the number of seats. @type {boolean | null} */
    manual: null,
    invited: rivals,
  };
  const fields = h("div", "stack");

  /** @returns {Wire.NewMatch} */
  function body() {
    const { game, invited, listed } = form;
    const bots = invited.flatMap((player) => strengthOf(player) ?? []);
    const live = form.pace === "live" || bots.length > 0;
    const seats = rivals.length ? invited.length + 1 : Number(form.seats);
    return {
      game,
      level: levelOf(game, form.level).id,
      mode: "challenge",
      pace: live ? "live" : "anytime",
      seats,
      listed,
      bots,
      invite: invited.filter((player) => !strengthOf(player)).map(({ id }) => id),
      clock_s: live || listingOf(game)?.anytime_clock ? form.clockS : null,
      start: live && seats - bots.length > 1 && (form.manual ?? seats > 2) ? "manual" : "auto",
      view: live && form.view === "fair" ? "fair" : "open",
      best_of: BEST_OF.find((count) => `${count}` === form.bestOf),
    };
  }

  /** @param {Partial<typeof form>} change */
  function set(change) {
    Object.assign(form, change);
    draw();
  }

  /** @param {Wire.Player} player */
  const invitee = (player) =>
    check(playerName(player), form.invited.includes(player), (on) =>
      set({
        invited: rivals.filter((each) => (each === player ? on : form.invited.includes(each))),
      }),
    );

  function draw() {
    const { game, level, pace, seats = 2, bots = [], clock_s: clockS, start } = body();
    const live = pace === "live";
    /** @param {HTMLElement} field @param {string} note */
    const noted = (field, note) => h("div", "field", field, h("p", "quiet", note));
    /** @param {string} legend @param {"game" | "level" | "pace" | "seats" | "bestOf" | "view"} key @param {[string, string][]} options */
    const pick = (legend, key, options, chosen = form[key]) =>
      choice(legend, options, chosen, (value) => set({ [key]: value }));
    const direct = rivals.length > 0;
    refill(
      fields,
      rivals.length > 1 && h("fieldset", "field", h("legend", {}, "Who"), rivals.map(invitee)),
      direct && games.length > 1 && pick("Game", "game", gameOptions(games)),
      direct &&
        levelOptions(game).length > 1 &&
        pick("Level", "level", levelOptions(game), level ?? ""),
      !bots.length &&
        noted(
          pick("When", "pace", [
            ["live", "Live"],
            ["anytime", "Anytime"],
          ]),
          PACES[live ? "live" : "anytime"],
        ),
      !direct &&
        pick(
          "Seats",
          "seats",
          SEATS.map((count) => [count, count]),
        ),
      pick(
        "Best of",
        "bestOf",
        [1, ...BEST_OF].map((count) => [`${count}`, `${count}`]),
      ),
      clockS != null && clockField(clockS, (seconds) => (form.clockS = seconds)),
      live &&
        listingOf(game)?.live_scores &&
        noted(
          pick("View", "view", [
            ["fair", "Fair"],
            ["open", "Open"],
          ]),
          VIEWS[form.view === "fair" ? "fair" : "open"],
        ),
      live &&
        (seats ?? 2) - bots.length > 1 &&
        check("Wait for me to start it", start === "manual", (manual) => (form.manual = manual)),
      check("List it, so that anyone can watch", form.listed, (listed) => (form.listed = listed)),
    );
    send.ariaDisabled = `${direct && !form.invited.length}`;
  }

  const send = button("primary big", rivals.length ? "Send the challenge" : "Create the race", () =>
    startChallenge(body()),
  );
  draw();
  const title = !rivals.length
    ? gameTitle({ game: form.game, level: body().level ?? "" })
    : `Challenge ${rivals.length > 1 ? "them" : isolated(rivals[0].name)}`;
  dialog(title, fields, h("div", "dialog-foot", send));
}
