// The two things that take a phone's whole window: the player's own board, and a lesson.

import { hosts } from "../club/facts.js";
import { hostTools } from "../club/host/load.js";
import { listingOf, titleOf } from "../games/catalog.js";
import { loadModule } from "../games/shipped.js";
import { loadGame } from "../games/view.js";
import { h } from "../lib/dom.js";
import { matchScreen } from "../match/screen.js";
import { walkThrough } from "../match/walk-through.js";
import { button, dialog, iconButton } from "../ui/controls.js";
import { bullets } from "../ui/layout.js";
import { crowdStrip } from "./crowd.js";
import { cutButton } from "./host-actions.js";

/**
 * @param {string} matchId @param {Wire.Tournament} tournament
 * @param {import("../club/follow.js").Room} room @param {AbortSignal} signal
 * @param {(match?: Wire.Match) => void} onOver
 */
export function ownBoard(matchId, tournament, room, signal, onOver) {
  const { lead, strip, update } = crowdStrip(tournament, signal);
  const menu = () =>
    hosts(room.club)
      ? [
          cutButton(tournament),
          button("", "Players", async () =>
            (await hostTools()).openPlayers(room, tournament.standings),
          ),
        ]
      : null;
  return {
    element: matchScreen(matchId, signal, { crowd: { lead, strip, menu }, onOver }),
    /** @param {Wire.Tournament} now */
    update(now) {
      // The board lingers for a moment after its round, and keeps what it last showed.
      if (now.status === "playing" && now.round === tournament.round) update((tournament = now));
    },
  };
}

/**
 * @param {string} id the game's @param {() => void} leave @param {AbortSignal} signal
 * @returns {Promise<HTMLElement | null>} null for a game with no lessons, whose few lines go in a dialog
 */
export async function lesson(id, leave, signal) {
  const [game, lessons] = await Promise.all([loadGame(id), loadModule(id, "lessons")]);
  const listing = listingOf(id);
  if (!game || !listing || signal.aborted) return null;
  if (!lessons) {
    dialog(`Learn ${titleOf(id)}`, bullets(...game.howToPlay()));
    return null;
  }
  const frame = {
    exit: iconButton("close", "Leave the walk-through", leave),
    barEnd: h("span", "lead kept", "Your place is kept"),
    wayOn: () => button("", "I'm ready", leave),
  };
  return walkThrough(listing, game, lessons(), frame, signal);
}
