// A match from its link to its result: shows the view for the phase that it is in.

import { gameTitle } from "../games/catalog.js";
import { loadGame, noView } from "../games/view.js";
import { toast } from "../lib/announce.js";
import { fill, h } from "../lib/dom.js";
import { setTitle, showAgain } from "../lib/router.js";
import { sound } from "../lib/sound.js";
import { after } from "../lib/time.js";
import { homeLink, loading, notice, problemNotice } from "../ui/notices.js";
import { cancelled } from "./cancelled.js";
import { connect } from "./connection.js";
import { ownSeat, phaseOf, wonAlone } from "./fold.js";
import { invitation, lobby, searching, waiting } from "./lobby.js";
import { race } from "./race.js";
import { result } from "./result.js";
import { round } from "./round.js";

/** @import { Game } from "../games/types.js" */
/** @import { Phase } from "./fold.js" */

/**
 * @typedef {object} Scene what a phase's view is given
 * @property {Wire.Match} match as the phase began
 * @property {Game} game
 * @property {AbortSignal} signal ends with the phase
 * @property {boolean} watching the viewer came to watch, and not to play
 * @property {Crowd} [crowd]
 * @property {(intent: import("./connection.js").Intent) => void} send
 * @property {() => void} reconnect
 * @property {(join: () => Promise<unknown>) => Promise<void>} takeSeat
 *
 * @typedef {object} Crowd what a tournament puts around a player's board, in place of rivals' seats
 * @property {HTMLElement} lead goes under the score
 * @property {HTMLElement} strip
 * @property {() => import("../lib/dom.js").Child} menu more buttons for the menu
 *
 * @typedef {object} PhaseView
 * @property {HTMLElement} element
 * @property {(match: Wire.Match, pending: Wire.Move[]) => void} [update]
 * @property {() => Promise<void>} [settled] the next phase waits for this
 * @property {(error: Wire.Error) => void} [refused]
 */

/** @type {Record<Phase, (scene: Scene) => PhaseView>} */
const VIEWS = { cancelled, invitation, lobby, race, result, round, searching, waiting };
// Most gaps are over sooner than this, and moves are queued through them.
const QUIET_GAP_MS = 700;

/**
 * @param {string} id
 * @param {AbortSignal} pageSignal
 * @param {{watching?: boolean, crowd?: Crowd, onOver?: (match?: Wire.Match) => void}} [options]
 */
export function matchScreen(id, pageSignal, { watching = false, crowd, onOver } = {}) {
  const body = h("div", "phase", loading());
  const banner = h("p", { class: "reconnecting", role: "status" });
  const life = new AbortController();
  const { signal } = life;
  pageSignal.addEventListener("abort", () => life.abort());

  /** @type {{match: Wire.Match, pending: Wire.Move[]}} */
  let latest;
  /** @type {{key: string, view: PhaseView, end: AbortController} | null} */
  let shown = null;
  let changing = false;
  let connected = false;
  let joining = false;

  /** @param {Wire.Match} match */
  const keyOf = (match) => `${phaseOf(match, watching)}:${match.you}`;

  /**
   * A new guest's socket is a spectator's until it is opened again, and may hear of the start first.
   * @param {() => Promise<unknown>} join
   */
  async function takeSeat(join) {
    joining = true;
    try {
      await join();
    } catch (problem) {
      joining = false;
      throw problem;
    } finally {
      connection.reopen();
    }
  }

  async function changePhase() {
    const [game] = await Promise.all([loadGame(latest.match.game), shown?.view.settled?.()]);
    if (signal.aborted) return;
    if (!game) return giveUp(noView(latest.match.game));
    const { match, pending } = latest;
    const phase = phaseOf(match, watching);
    const first = !shown;
    shown?.end.abort();
    const end = new AbortController();
    const { send, reopen: reconnect } = connection;
    const scene = { match, game, signal: end.signal, watching, crowd, send, reconnect, takeSeat };
    const view = VIEWS[phase](scene);
    shown = { key: keyOf(match), view, end };
    view.update?.(match, pending);
    fill(body, view.element);
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    // The host is often in another tab, sending the link, when the race begins.
    setTitle(!first && phase === "race" && document.hidden ? "The race is on!" : gameTitle(match));
    document.addEventListener("visibilitychange", () => setTitle(gameTitle(match)), {
      signal: end.signal,
    });
    changing = false;
    if (!first) body.querySelector("h1")?.focus({ preventScroll: true });
    if (!first && phase === "result" && wonAlone(match)) sound("win");
    if (match.status === "finished" || match.status === "cancelled") onOver?.(match);
  }

  function gapText() {
    const own = shown && ownSeat(latest.match);
    if (!own || own.finished || latest.match.status !== "playing") return "Reconnecting…";
    return connection.isKept()
      ? "Reconnecting… Your moves are kept."
      : "Reconnecting… Keep this page open, or your latest moves are lost.";
  }

  /** @param {HTMLElement} reason */
  function giveUp(reason) {
    life.abort();
    fill(banner);
    fill(body, reason);
    onOver?.();
  }

  const connection = connect(id, signal, {
    state(match, pending) {
      latest = { match, pending };
      shown?.view.update?.(match, pending);
      joining &&= match.you == null;
      if (joining || changing || shown?.key === keyOf(match)) return;
      changing = true;
      changePhase().catch((problem) => giveUp(problemNotice(problem, showAgain)));
    },
    link(up) {
      connected = up;
      if (up) fill(banner);
      else after(QUIET_GAP_MS, signal, () => connected || fill(banner, gapText()));
    },
    full() {
      sound("refuse");
      toast("No more moves can wait. Play on when the connection is back.");
    },
    refusal(error) {
      if (error.code === "unknown_match") {
        giveUp(notice("GONE", "No such match", error.detail, homeLink()));
      } else {
        sound("refuse");
        toast(error.detail);
        shown?.view.refused?.(error);
      }
    },
  });
  signal.addEventListener("abort", () => shown?.end.abort());

  return h("div", { class: "match", "data-title": "Wordrace" }, body, banner);
}
