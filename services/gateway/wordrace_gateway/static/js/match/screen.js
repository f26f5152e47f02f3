// A match from its link to its result: shows the view for the phase that it is in.

import { gameTitle } from "../games/catalog.js";
import { loadGame, noView } from "../games/view.js";
import { showing } from "../inbox/state.js";
import { toast } from "../lib/announce.js";
import { fill, h } from "../lib/dom.js";
import { reloadRelease, setTitle, showAgain } from "../lib/router.js";
import { whoAmI } from "../lib/session.js";
import { sound } from "../lib/sound.js";
import { after } from "../lib/time.js";
import { homeLink, loading, notice, problemNotice } from "../ui/notices.js";
import { connect } from "./connection.js";
import { ownSeat, phaseOf, seatsOpen, wonAlone } from "./fold.js";
import { invitation } from "./invitation.js";
import { lobby } from "./lobby.js";
import { race } from "./race.js";
import { searching } from "./searching.js";

/** @import { Game } from "../games/types.js" */
/** @import { Phase } from "./fold.js" */
/** @typedef {typeof import("./later-views.js")} Later */

/**
 * @typedef {object} Scene what a phase's view is given
 * @property {Wire.Match} match as the phase began
 * @property {Game} game
 * @property {AbortSignal} signal ends with the phase
 * @property {boolean} watching the viewer came to watch, and not to play
 * @property {string} [meId] the viewer's player, seated or not
 * @property {Crowd} [crowd]
 * @property {HTMLElement} [embedded] the control of a page that chooses for itself which match to show
 * @property {Later | null} later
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

/** @type {Partial<Record<Phase, (scene: Scene) => PhaseView>>} */
const FIRST_VIEWS = { invitation, lobby, race, searching };
const loadLater = () => import("./later-views.js");
// Most gaps are over sooner than this, and moves are queued through them.
const QUIET_GAP_MS = 700;

/**
 * @param {string} id
 * @param {AbortSignal} pageSignal
 * @param {Pick<Partial<Scene>, "watching" | "crowd" | "embedded"> & {onOver?: (match?: Wire.Match) => void, onChange?: (match: Wire.Match) => void}} [options]
 */
export function matchScreen(id, pageSignal, options = {}) {
  const { watching = false, crowd, embedded, onOver, onChange } = options;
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
  /** @type {string | undefined} */
  let meId;
  showing(id, signal);

  /** @param {Wire.Match} match */
  const keyOf = (match) => `${phaseOf(match, watching, meId)}:${match.you}`;

  /** Who the viewer is matters only while they have no seat, and might be offered one. */
  async function identify() {
    const { match } = latest;
    if (match.you != null) meId = match.seats[match.you].player.id;
    else if (seatsOpen(match) || match.status === "waiting" || match.status === "cancelled")
      meId = (await whoAmI().catch(() => null))?.id;
  }

  /** An invitation is often a first visit, and must be small. A race must never wait for them. */
  async function laterViews() {
    const { match } = latest;
    const phase = phaseOf(match, watching, meId);
    if (!FIRST_VIEWS[phase] || (phase === "race" && match.you == null))
      return loadLater().catch(reloadRelease);
    if (phase !== "invitation") loadLater().catch(() => {});
    return null;
  }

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
    const loading = loadGame(latest.match.game);
    const [game] = await Promise.all([loading, shown?.view.settled?.(), identify()]);
    let [key, later] = ["", /** @type {Later | null} */ (null)];
    while (key !== keyOf(latest.match)) {
      key = keyOf(latest.match);
      later = await laterViews();
    }
    if (signal.aborted) return;
    if (!game) return giveUp(noView(latest.match.game));
    const { match, pending } = latest;
    const phase = phaseOf(match, watching, meId);
    const first = !shown;
    shown?.end.abort();
    const end = new AbortController();
    const { send, reopen: reconnect } = connection;
    const viewer = { watching, meId, crowd, embedded, send, reconnect, takeSeat };
    const views = /** @type {Required<typeof FIRST_VIEWS>} */ ({ ...FIRST_VIEWS, ...later });
    const view = views[phase]({ match, game, signal: end.signal, later, ...viewer });
    shown = { key, view, end };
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
      onChange?.(match);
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
