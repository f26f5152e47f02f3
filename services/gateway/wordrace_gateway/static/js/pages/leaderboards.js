import { chooseGame, gameOptions, listingOf, modeName, runningGames } from "../games/catalog.js";
import { noGames } from "../games/view.js";
import { api } from "../lib/api.js";
import { onNewDay } from "../lib/day.js";
import { h, redraw } from "../lib/dom.js";
import { go, showAgain } from "../lib/router.js";
import { levelOf, levelOptions, loadRules, ruleTables } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { button, linkButton, tabs } from "../ui/controls.js";
import { pageHead } from "../ui/layout.js";
import { boardAddress, liveStandings } from "../ui/standings.js";

/** @import { Board } from "../ui/standings.js" */

const PAGE_ROWS = 20;
/** @type {[string, string][]} */
const WINDOWS = [
  ["day", "Day"],
  ["week", "Week"],
  ["all", "All time"],
];

/** @type {[string, string][]} */
const POOLS = [
  ["", "People"],
  ["bots", "Bots"],
];

/** Only races are rated. @param {string} game @returns {[string, string][]} */
function modeOptions(game) {
  const modes = listingOf(game)?.modes ?? [];
  const boards = modes.includes("challenge") ? [...modes, "ratings"] : modes;
  return boards.map((mode) => [mode, modeName(mode)]);
}

/** The nearest board that exists to the one asked for. @param {Partial<Record<keyof Board, string | null>>} wanted @returns {Board} */
function nearestBoard(wanted) {
  // A board needs no view of its game, so every game that is running has one.
  const game = (chooseGame(runningGames(), wanted.game) ?? runningGames()[0]).id;
  const level = levelOf(game, wanted.level ?? null).id;
  const [mode] = modeOptions(game).find(([id]) => id === wanted.mode) ?? modeOptions(game)[0];
  if (mode === "ratings")
    return { game, mode, level, pool: wanted.pool === "bots" ? "bots" : null };
  const [window] = WINDOWS.find(([id]) => id === wanted.window) ?? [
    mode === "daily" ? "day" : "all",
  ];
  const dated = window !== "all" && /^\d{4}-\d\d-\d\d$/.test(wanted.date ?? "");
  return { game, mode, level, window, date: dated ? wanted.date : null };
}

/** @param {Board} board @param {Wire.Today} today @param {import("../lib/api.js").Query} view */
function datePicker(board, today, view) {
  const input = h("input", {
    type: "date",
    value: board.date ?? today.date,
    min: today.archive_start,
    max: today.date,
    required: true,
  });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    go(boardAddress({ ...board, date: input.value }, view));
  };
  input.ariaLabel = board.window === "week" ? "A day in the week" : "Day";
  return h(
    "form",
    { class: "field-row", onsubmit },
    input,
    h("button", { class: "button", id: "show-day" }, "Show"),
  );
}

/** @type {import("../lib/router.js").Page} */
export default async function leaderboardsPage({ query, signal }) {
  const [today, me] = await Promise.all([api.today(), whoAmI(), loadRules()]);
  if (!runningGames().length) return noGames();
  const board = nearestBoard(Object.fromEntries(query));
  const cursor = query.get("cursor");
  const around = query.has("me") ? me?.id : undefined;
  const view = { me: around && 1 };
  const pager = h("div", "actions");
  onNewDay(today, signal, () => board.window && board.window !== "all" && showAgain());

  /** @param {string} name @param {keyof Board} key @param {[string, string][]} options */
  const filter = (name, key, options) =>
    options.length > 1 &&
    tabs(
      name,
      options.map(([id, text]) => [
        boardAddress(
          nearestBoard({ ...board, ...(key === "mode" && { window: null }), [key]: id }),
          view,
        ),
        text,
        (board[key] ?? "") === id,
      ]),
    );

  /** @param {string | null} next @param {import("../ui/standings.js").Entry[]} entries */
  function onPage(next, entries) {
    const unranked = me && !entries.some((entry) => entry.player.id === me.id);
    redraw(pager, [next, unranked, entries.length], () => [
      unranked && h("p", "quiet", "You are not on this board."),
      (cursor || around) && linkButton("", "Top", boardAddress(board)),
      cursor && history.length > 1 && button("", "Back", () => history.back()),
      me && !around && !unranked && linkButton("", "Around me", boardAddress(board, { me: 1 })),
      next && linkButton("", "Next page", boardAddress(board, { cursor: next })),
    ]);
  }

  return h(
    "div",
    "stack narrow",
    pageHead("Leaderboards"),
    h(
      "div",
      "filters",
      filter("Game", "game", gameOptions(runningGames())),
      filter("Mode", "mode", modeOptions(board.game)),
      filter("Level", "level", levelOptions(board.game)),
      board.window ? filter("Period", "window", WINDOWS) : filter("Players", "pool", POOLS),
    ),
    board.window && board.window !== "all" && datePicker(board, today, view),
    h(
      "div",
      "panel",
      liveStandings(board, { limit: PAGE_ROWS, cursor, around, meId: me?.id, onPage }, signal),
      pager,
    ),
    h(
      "p",
      "quiet",
      board.window
        ? "Each player's best score, live, with the time that it took. Days and weeks are New York's."
        : `Quick matches are rated. A rating with a question mark is provisional${ruleTables().rules > 2 ? ", until five races against at least three rivals" : ""}.`,
    ),
  );
}
