// One tournament on a phone: its card and table, which give way to the player's own board in a round.

import { isLively } from "../club/agenda.js";
import { hosts, isOver } from "../club/facts.js";
import { enteredLobbies } from "../club/memory.js";
import { loadGame } from "../games/view.js";
import { showing } from "../inbox/state.js";
import { toast } from "../lib/announce.js";
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { reloadRelease } from "../lib/router.js";
import { eitherSignal } from "../lib/signals.js";
import { after } from "../lib/time.js";
import { keepPlayerOffer } from "../ui/keep-player.js";
import { explain } from "../ui/notices.js";
import { stayAwake } from "./awake.js";
import { card } from "./card.js";
import { followTournament } from "./connection.js";
import { reactionBar } from "./reactions.js";
import { tablePanel } from "./table.js";
import { hasMore, ownStanding } from "./words.js";

/** @import { Room } from "../club/follow.js" */

// The board's own socket says when it is over. If that is lost, the tournament's word is taken.
const BOARD_OUTLIVES_MS = 2500;
// What the first round needs is fetched once the lobby has been drawn.
const HEAD_START_AFTER_MS = 1000;
const QUIET_GAP_MS = 700;

const loadPlay = () => import("./play.js").catch(reloadRelease);

/**
 * @param {string} id @param {Room} room @param {AbortSignal} signal
 * @param {object} page
 * @param {(element: HTMLElement | null) => void} page.cover shows this in place of the page, or the page again
 * @param {(tournament: Wire.Tournament) => void} page.changed its status has changed
 */
export function evening(id, room, signal, page) {
  const summary = card(room, signal, { learn, reconnect: () => connection.reopen() });
  const reactions = reactionBar(id);
  const table = tablePanel(room);
  const banner = h("p", { class: "reconnecting", role: "status" });
  const element = h("div", "evening", h("p", "quiet", "Loading…"));
  const keep = h("div", { hidden: true }, keepPlayerOffer(signal));
  const awake = stayAwake(signal);
  /** @type {Wire.Tournament | null} */
  let latest = null;
  /** The board or lesson that has the window. @type {{matchId: string | null, end: AbortController, update?: (tournament: Wire.Tournament) => void} | null} */
  let covering = null;
  /** The player's latest round that is over, with its match once that is known. @type {{id: string, match: Wire.Match | null} | null} */
  let done = null;
  let connected = true;
  showing(id, signal);

  /** @param {string | null} matchId */
  function takeWindow(matchId) {
    covering?.end.abort();
    const taken = { matchId, end: new AbortController() };
    covering = taken;
    return eitherSignal(signal, taken.end.signal);
  }

  function uncover() {
    covering?.end.abort();
    covering = null;
    draw();
    page.cover(null);
    scrollTo(0, 0);
    summary.focus();
  }

  /** @param {string} game */
  async function learn(game) {
    const { lesson } = await loadPlay();
    if (covering) return;
    const life = takeWindow(null);
    const view = await lesson(game, uncover, life).catch((problem) => void toast(explain(problem)));
    if (life.aborted) return;
    if (view) page.cover(view);
    else covering = null;
  }

  /** @param {string} matchId */
  async function play(matchId) {
    const life = takeWindow(matchId);
    const { ownBoard } = await loadPlay();
    if (life.aborted || !covering || !latest) return;
    const board = ownBoard(matchId, latest, room, life, (match) => {
      // Without a match, the board's screen is saying what went wrong, and stays until the round ends.
      if (!match) return;
      done = { id: matchId, match };
      uncover();
    });
    covering.update = board.update;
    page.cover(board.element);
  }

  /** The player had finished before this page was opened. @param {string} matchId */
  async function recall(matchId) {
    done = { id: matchId, match: null };
    // Without the match, the card only says less.
    const match = await api.match(matchId).catch(() => null);
    if (done.id === matchId) done.match = match;
    draw();
  }

  /** Opens the player's board when their round starts, and closes it when the round has gone. @param {Wire.Tournament} tournament */
  function direct(tournament) {
    const own = ownStanding(tournament);
    const matchId = tournament.status === "playing" && own?.in_round ? tournament.match_id : null;
    const board = covering?.matchId;
    if (matchId && matchId !== board && matchId !== done?.id) {
      if (!own?.finished) return void play(matchId);
      recall(matchId);
    }
    if (board && board !== matchId)
      after(BOARD_OUTLIVES_MS, signal, () => covering?.matchId === board && uncover());
  }

  function draw() {
    if (!latest || signal.aborted) return;
    if (covering?.matchId) return covering.update?.(latest);
    const ownMatch = done?.id === latest.match_id ? done?.match : null;
    summary.update(latest, { hosting: hosts(room.club), ownMatch });
    reactions.element.hidden = !room.club.role || !room.club.reactions || !isLively(latest);
    keep.hidden = latest.status !== "finished" || !ownStanding(latest);
    table.update(latest);
  }

  /** @param {Wire.Tournament} tournament */
  function notePlace(tournament) {
    const own = ownStanding(tournament);
    const entered = Boolean(own && !own.away);
    const clubId = tournament.club_id;
    if (tournament.status === "waiting" && entered) enteredLobbies.set(clubId, id);
    else if (tournament.status === "waiting" && enteredLobbies.get(clubId) === id)
      enteredLobbies.set(clubId, null);
    awake(entered && !isOver(tournament) && isLively(tournament));
    if (!entered || !hasMore(tournament)) return;
    const { game } = tournament.rounds[tournament.round];
    // This is only a head start. The round asks again, and reports any failure.
    after(
      HEAD_START_AFTER_MS,
      signal,
      () =>
        navigator.onLine && connected && Promise.all([loadPlay(), loadGame(game)]).catch(() => {}),
    );
  }

  const connection = followTournament(id, {}, signal, {
    state(tournament) {
      const before = latest;
      latest = tournament;
      if (!before)
        fill(
          element,
          h("div", "stack", summary.element, reactions.element, keep),
          table.element,
          banner,
        );
      if (before?.version !== tournament.version) notePlace(tournament);
      direct(tournament);
      draw();
      if (before?.status !== tournament.status) page.changed(tournament);
    },
    link(up) {
      connected = up;
      if (up) fill(banner);
      else after(QUIET_GAP_MS, signal, () => connected || fill(banner, "Reconnecting…"));
    },
    reactions: reactions.show,
    // The club's own answer says whether the viewer has lost their place in it.
    refusal: ({ code }) => code === "unknown_tournament" && room.refresh(),
  });

  return { element, redraw: draw };
}
