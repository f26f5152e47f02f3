import { gameTitle } from "../games/catalog.js";
import { loadGame, noView } from "../games/view.js";
import { Problem, api, queryString } from "../lib/api.js";
import { fill, h, set } from "../lib/dom.js";
import { clockText, isolated } from "../lib/format.js";
import { onKeys } from "../lib/keys.js";
import { noteAddress } from "../lib/router.js";
import { loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { after, setServerTime, sleep } from "../lib/time.js";
import { whenOut } from "../match/reveal.js";
import { seatPanels } from "../match/seats.js";
import { reportLink } from "../report/links.js";
import { button, choice, iconButton, linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { pageHead, panel } from "../ui/layout.js";
import { notice } from "../ui/notices.js";
import { scoreGraph } from "./replay/graph.js";
import { missedMoves } from "./replay/misses.js";
import { comparable, seatedTogether, sideBySide, statesOf, stepsBy } from "./replay/timeline.js";

// Long thought is cut short, and a flurry is slowed enough to follow.
const STEP_MS = { shortest: 120, longest: 1500 };
const BUSY_WAITS_MS = [500, 1500, 3000];

/** A busy server refuses a page at once, which must not cost those already read. @param {string} id @param {string | null} cursor @param {AbortSignal} signal */
async function replayPart(id, cursor, signal) {
  for (const waitMs of BUSY_WAITS_MS) {
    try {
      return await api.replay(id, cursor);
    } catch (problem) {
      if (!(problem instanceof Problem && problem.code === "rate_limited")) throw problem;
    }
    await sleep(waitMs * (0.5 + Math.random()));
    signal.throwIfAborted();
  }
  return api.replay(id, cursor);
}

/** @param {string} id @param {AbortSignal} signal */
async function wholeReplay(id, signal) {
  const replay = await replayPart(id, null, signal);
  for (let cursor = replay.next_cursor; cursor && !signal.aborted;) {
    const page = await replayPart(id, cursor, signal);
    replay.steps.push(...page.steps);
    cursor = page.next_cursor;
  }
  return replay;
}

/** @type {import("../lib/router.js").Page} */
export default async function replayPage({ params: [id], query, signal }) {
  const beside = query.get("beside") === id ? null : query.get("beside");
  const [first, other] = await Promise.all([
    api.match(id),
    beside ? api.match(beside) : null,
    loadRules(),
  ]);
  if (!first.seed) {
    setServerTime((await api.today()).now);
    return notice(
      "WAIT",
      "No replay yet",
      `It comes out ${whenOut(first)}.`,
      linkButton("primary", "See the match", `/m/${id}?watch`),
    );
  }
  if (other && !comparable(first, other)) {
    return notice(
      "DIFF",
      "These can't be replayed together",
      "Only two players' own games of the same letters go side by side.",
      linkButton("primary", "Replay the first", `/m/${id}/replay`),
    );
  }
  const [replay, otherReplay, game] = await Promise.all([
    wholeReplay(id, signal),
    other && wholeReplay(other.id, signal),
    loadGame(first.game),
  ]);
  if (!game) return noView(first.game);
  const match = other ? seatedTogether(first, other) : first;
  const { start, steps } = otherReplay ? sideBySide(replay, otherReplay) : replay;
  const seen = [first, ...(other ? [other] : [])].flatMap((each) =>
    each.seats.map(({ player }) => ({ player, match_id: each.id })),
  );
  const { moveText, missText } = game;
  const unplaced = start.seats.map((seat) => ({ ...seat, place: null, resigned: null }));
  const states = statesOf({ ...start, you: null, seats: unplaced }, steps, match);
  const panels = seatPanels(game, signal, "Players");
  const graph = scoreGraph(match, steps, (ms) => seek(stepsBy(steps, ms)));
  const slider = h("input", { type: "range", max: steps.length, "aria-label": "Move" });
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  const caption = h("output");
  const toggle = button("primary", "", () => (timer ? seek(at) : play()));
  let at = 0;
  let speed = 1;
  let timer = 0;

  /** @param {Wire.ReplayStep} step */
  function stepText({ at_ms: atMs, move, change }) {
    const seat = states[at].seats[change.seat];
    const finished = move.type === "resign" && !(seat.resigned && match.mode === "challenge");
    const text = finished ? "Finish" : moveText(move, seat);
    return `${clockText(atMs)} ${isolated(seat.player.name)}: ${text}`;
  }

  /** @param {Wire.MissedMove} missed @param {number} number the seat's */
  function missedText(missed, number) {
    const seat = states[at].seats[number];
    const how = missText(missed, seat, match);
    return `${isolated(seat.player.name)} missed ${missed.words.join(", ")}${how && `: ${how}`}`;
  }

  /** @param {number} index @param {boolean} [pointing] at what the next step missed */
  function show(index, pointing) {
    at = Math.max(0, Math.min(steps.length, index));
    const step = steps[at - 1];
    const next = pointing ? steps[at] : undefined;
    const text = next?.missed
      ? missedText(next.missed, next.change.seat)
      : step
        ? stepText(step)
        : "The start";
    panels.update(states[at], states[at].seats, next);
    graph.mark(step?.at_ms ?? 0);
    slider.value = String(at);
    set(slider, { "aria-valuetext": `${at} of ${steps.length}. ${text}` });
    fill(caption, text);
  }

  /** Pause at this step. @param {number} index @param {boolean} [pointing] */
  function seek(index, pointing) {
    clearTimeout(timer);
    timer = 0;
    fill(toggle, icon("play"), "Play");
    show(index, pointing);
    // Browsers limit how often the address may change, so it waits for the scrubbing to stop.
    const resting = at;
    after(
      300,
      signal,
      () =>
        at === resting && noteAddress(`/m/${id}/replay${queryString({ beside, at: at || null })}`),
    );
  }

  function play() {
    if (at === steps.length) show(0);
    if (!steps.length) return;
    fill(toggle, icon("pause"), "Pause");
    const gapMs = steps[at].at_ms - (steps[at - 1]?.at_ms ?? 0);
    const advance = () => {
      if (at + 1 === steps.length) return seek(at + 1);
      show(at + 1);
      play();
    };
    timer = setTimeout(
      advance,
      Math.min(STEP_MS.longest, Math.max(STEP_MS.shortest, gapMs)) / speed,
    );
  }

  /** @param {number} index */
  function visit(index) {
    seek(index, true);
    panels.element.scrollIntoView({ block: "center" });
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  onKeys(signal, (key) => {
    const by = { arrowleft: -1, arrowright: 1 }[key];
    if (by) seek(at + by);
    return Boolean(by);
  });
  seek(Math.trunc(Number(query.get("at"))) || 0);

  return h(
    "div",
    `stack replay ${match.game}`,
    pageHead(
      `Replay: ${gameTitle(match)}`,
      h(
        "div",
        "actions",
        match.tournament_id
          ? linkButton("small", "Tournament", `/t/${match.tournament_id}`)
          : linkButton("small", "Result", `/m/${id}?watch`),
        h(
          "a",
          {
            class: "button small",
            href: `/api/v1/matches/${id}/record`,
            download: `wordrace-${id}.json`,
          },
          icon("down"),
          "Download the record",
        ),
      ),
    ),
    h("div", "shared", game.shared(start)),
    panels.element,
    h(
      "div",
      "transport",
      toggle,
      iconButton("back", "Previous move", () => seek(at - 1)),
      iconButton("next", "Next move", () => seek(at + 1)),
      slider,
      caption,
    ),
    h(
      "div",
      "columns-2",
      panel(
        "Scores",
        graph.element,
        choice(
          "Replay speed",
          [
            ["1", "1×"],
            ["2", "2×"],
            ["4", "4×"],
          ],
          "1",
          (value) => (speed = Number(value)),
        ),
      ),
      panel(
        "Best moves missed",
        game.answer?.(match),
        missedMoves(match, steps, states, game, visit),
      ),
    ),
    reportLink(seen, (await whoAmI().catch(() => null))?.id),
  );
}
