import { GAMES, gameOf, gameOptions } from "../games/catalog.js";
import { cardBack } from "../games/suit_spell/cards.js";
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { dayText, label, roughly } from "../lib/format.js";
import { pref, setPref } from "../lib/prefs.js";
import { levelOf, levelOptions, loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { msUntil, setServerTime } from "../lib/time.js";
import { STRENGTHS, playEndless, quickMatch, raceBot } from "../match/start.js";
import { button, choice, linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { panel } from "../ui/layout.js";
import { matchRow } from "../ui/match-list.js";
import { tiles } from "../ui/notices.js";
import { openChallenge } from "./home/challenge.js";
import { SHOWPIECES } from "./home/showpieces.js";

const OPEN_GAMES_SHOWN = 3;

function hero() {
  const element = h("section");
  const pitch = h("p");
  const picture = h("div");
  const levels = h("div", "field");
  const chosen = () => ({
    game: gameOf(pref("game")),
    level: levelOf(gameOf(pref("game")), pref("level")).id,
  });

  function draw() {
    const { game, level } = chosen();
    const options = levelOptions(game);
    element.className = `sheet hero ${game}`;
    fill(
      pitch,
      GAMES[game].blurb,
      " ",
      h(
        "a",
        { href: `/learn?game=${game}` },
        pref("learnt") ? "How to play" : "New? Learn in a minute",
      ),
    );
    fill(picture, SHOWPIECES[game]?.());
    levels.hidden = options.length < 2;
    fill(
      levels,
      choice("Level", options, level, (value) => setPref("level", value)),
    );
  }

  /** @param {string} style @param {Parameters<typeof icon>[0]} name @param {string} title @param {string} note @param {(table: ReturnType<typeof chosen>) => unknown} start */
  const way = (style, name, title, note, start) =>
    button(`way ${style}`, [icon(name), h("span", {}, title, " ", h("small", {}, note))], () =>
      start(chosen()),
    );

  const games = choice("Game", gameOptions(), chosen().game, (value) => {
    setPref("game", value);
    draw();
  });
  const bots = choice(
    "Bot",
    STRENGTHS.map((each) => [each, label(each)]),
    pref("bot"),
    (value) => setPref("bot", value),
  );
  fill(
    element,
    h(
      "header",
      "banner",
      h("div", {}, h("h1", {}, "Same letters.", h("br"), "Who spells it better?"), pitch),
      picture,
    ),
    h(
      "div",
      "stack",
      h("div", "filters", games, levels),
      h(
        "div",
        "ways",
        way("primary", "share", "Challenge a friend", "Send a link. No sign-up.", openChallenge),
        way("", "bolt", "Quick match", "A rated race with a stranger", quickMatch),
        way("", "bot", "Race a bot", "Starts right now", raceBot),
      ),
      h("details", {}, h("summary", "quiet", "Bot strength"), bots),
    ),
  );
  draw();
  return element;
}

/** @param {Wire.Today} today */
function dailies(today) {
  const endless = () => playEndless({ game: "unsaid", level: levelOf("unsaid", pref("level")).id });
  return h(
    "div",
    "tiles-3",
    panel(
      "Unsaid Daily",
      h("p", {}, "Everyone gets the same letters. Spell the word of the day for a bonus."),
      tiles(today.notices.word_of_the_day ?? ""),
      h("div", "actions", linkButton("", "Play the Daily", "/daily/unsaid")),
    ),
    panel(
      "Suit Spell Today",
      h("p", {}, "One deal a day, and three plays to find its best word."),
      h("div", "baize", h("div", "spread", Array.from({ length: 7 }, cardBack))),
      h(
        "div",
        "actions",
        linkButton("", "Today's deal", "/daily/suit_spell"),
        linkButton("", "Archive", "/archive"),
      ),
    ),
    panel(
      "Unsaid Endless",
      h(
        "p",
        {},
        "No clock and no rival. Play until the board is full, and come back to it any time.",
      ),
      tiles("ONWARD"),
      h("div", "actions", button("", "Play Endless", endless)),
    ),
  );
}

/** @param {HTMLElement} element */
async function showOpenGames(element) {
  const me = await whoAmI();
  const open = me && (await api.myMatches({ state: "open", limit: OPEN_GAMES_SHOWN }));
  if (!open?.matches.length) return;
  fill(
    element,
    panel(
      "Carry on",
      h(
        "ul",
        "match-list",
        open.matches.map((match) => matchRow(match, me?.id)),
      ),
    ),
  );
  element.hidden = false;
}

export default async function homePage() {
  const [today] = await Promise.all([api.today(), loadRules()]);
  setServerTime(today.now);
  const open = h("div", { hidden: true });
  // Races need no database, so the page stands without this list.
  showOpenGames(open).catch(() => {});
  return h(
    "div",
    { class: "stack", "data-title": "Wordrace" },
    hero(),
    h(
      "p",
      "quiet",
      h("b", {}, dayText(today.date, { dateStyle: "full" })),
      ` · New puzzles in ${roughly(msUntil(today.ends_at))}`,
    ),
    dailies(today),
    open,
  );
}
