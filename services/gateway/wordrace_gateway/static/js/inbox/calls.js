// Calls a player to a race of theirs that has started while they are on another page.

import { api } from "../lib/api.js";
import { byId, fill, h } from "../lib/dom.js";
import { isolated, listText } from "../lib/format.js";
import { sound } from "../lib/sound.js";
import { iconButton, linkButton } from "../ui/controls.js";
import { isShown } from "./state.js";

/** @typedef {{call: Wire.RaceCall, text: string | null, answered: boolean}} Calling */

// An offer that has just been accepted is on its way to the screen.
const QUIET_MS = 400;

/** @param {Wire.RaceCall} call */
const keyOf = (call) => call.match_id ?? `${call.tournament_id}:${call.round}`;

/** Nothing, if the player has no more to do there. @param {Wire.RaceCall} call */
async function textOf({ match_id: matchId, round }) {
  if (!matchId) return `Round ${round} of your tournament has started.`;
  const match = await api.match(matchId).catch(() => null);
  if (!match) return "Your race has started.";
  if (match.you == null || match.seats[match.you].finished) return null;
  const others = match.seats.filter(({ seat }) => seat !== match.you);
  const names =
    others.length > 2
      ? [`${others.length} rivals`]
      : others.map(({ player }) => isolated(player.name));
  return `Your race with ${listText(names)} has started.`;
}

/** @param {AbortSignal} signal @param {() => void} changed */
export function raceCalls(signal, changed) {
  const element = byId("calls");
  /** @type {Map<string, Calling>} */
  let known = new Map();
  /** @type {Calling | undefined} */
  let drawn;

  function draw() {
    const calling = [...known.values()].find(({ text, answered }) => text && !answered);
    if (signal.aborted || calling === drawn) return;
    drawn = calling;
    fill(element, calling && banner(calling));
    if (calling) sound("go");
    changed();
  }

  /** @param {Calling} calling */
  function banner(calling) {
    const { match_id: matchId, tournament_id: tournamentId } = calling.call;
    return h(
      "div",
      "call",
      h("p", {}, calling.text),
      linkButton("", "Go to the race", matchId ? `/m/${matchId}` : `/t/${tournamentId}`),
      iconButton("close", "Dismiss", () => {
        calling.answered = true;
        draw();
      }),
    );
  }

  /** @param {Wire.RaceCall} call @returns {Calling} */
  function begin(call) {
    /** @type {Calling} */
    const calling = { call, text: null, answered: false };
    setTimeout(async () => {
      if (!calling.answered && !signal.aborted) calling.text = await textOf(call);
      draw();
    }, QUIET_MS);
    return calling;
  }

  signal.addEventListener("abort", () => fill(element));
  return {
    any: () => Boolean(drawn),
    /** @param {Wire.RaceCall[]} racing */
    update(racing) {
      known = new Map(racing.map((call) => [keyOf(call), known.get(keyOf(call)) ?? begin(call)]));
      for (const calling of known.values()) calling.answered ||= isShown(calling.call);
      draw();
    },
  };
}
