// The club's page: what is on now, and the tabs of its tables.

import { carryOver, idToShow } from "../../club/agenda.js";
import { tournaments } from "../../club/api.js";
import { codeForm } from "../../club/code-form.js";
import { hosts } from "../../club/facts.js";
import { followClub } from "../../club/follow.js";
import { hostTools } from "../../club/host/load.js";
import { openInvite } from "../../club/invite.js";
import { clubIds } from "../../club/memory.js";
import { fill, h, redraw } from "../../lib/dom.js";
import { noteAddress, reloadRelease, setTitle } from "../../lib/router.js";
import { eitherSignal } from "../../lib/signals.js";
import { currentPath } from "../../lib/site.js";
import { reportClubFlag } from "../../report/links.js";
import { evening } from "../../tournament/evening.js";
import { button, choice, iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { panel } from "../../ui/layout.js";
import { homeLink, notice, shutNotice } from "../../ui/notices.js";
import { tournamentRow } from "../../ui/tournament-list.js";
import { idle } from "./idle.js";
import { section } from "../../ui/section.js";

/** @import { Room } from "../../club/follow.js" */

/** Each is fetched, with its table, only when it is chosen. @type {Record<string, [string, () => Promise<{default: (room: Room, signal: AbortSignal) => HTMLElement}>]>} */
const TABS = {
  today: ["Today", () => import("./today.js")],
  season: ["Season", () => import("./season.js")],
  members: ["Members", () => import("./members.js")],
  past: ["Past", () => import("./past.js")],
};

/**
 * The latest result, for a phone that is reloaded soon after the final. Someone who took no part
 * in it has come for what is next.
 * @param {Wire.Club} club
 */
async function lastResult(club) {
  const { tournaments: open, last_tournament_id: id } = club;
  if (!id || open.some(({ status }) => status !== "waiting")) return null;
  const last = await tournaments.read(id).catch(() => null);
  return last?.you != null || hosts(club) || !open.length ? last : null;
}

const removed = () =>
  notice(
    "GONE",
    "You're no longer in this club",
    "A host has removed you, unless you left on another device. A host can let you back in.",
    codeForm(),
    homeLink(),
  );

/**
 * @param {{club: Wire.Club, me: Wire.Me | null, byCode: boolean, tab: string | null}} visit
 * @param {AbortSignal} pageSignal
 */
export async function inside({ club, me, byCode, tab }, pageSignal) {
  const life = new AbortController();
  const signal = eitherSignal(pageSignal, life.signal);
  const head = h("header", "club-head");
  const tabStrip = h("div", "club-tabs");
  const content = h("div");
  const current = h("div");
  const coming = h("div");
  const now = h("div", "stack", current, coming);
  const page = h("div", "stack", head, tabStrip, content);
  const root = h("div", { "data-title": club.name }, page);
  let shown = await lastResult(club);
  /** @type {{id: string, end: AbortController, view: ReturnType<typeof evening>} | null} */
  let followed = null;
  let tabLife = new AbortController();

  // A public club can still be read by someone who has been removed from it.
  const change = () => (club.role && !room.club.role ? gone() : draw());
  const room = followClub(club, me, signal, { change, gone });

  /** @param {import("../../lib/api.js").Problem} [why] */
  function gone(why) {
    life.abort();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    fill(root, why?.code === "club_shut" ? shutNotice(why.message) : removed());
  }

  function noteState() {
    const path = byCode && room.club.code ? `/c/${room.club.code}` : currentPath();
    const query = [!room.club.role && "watch", tab && `tab=${tab}`].filter(Boolean).join("&");
    if (!signal.aborted) noteAddress(query ? `${path}?${query}` : path);
  }

  /** @param {string | null} name null for what is on now */
  function showTab(name) {
    tab = name && Object.hasOwn(TABS, name) ? name : null;
    const load = tab && TABS[tab][1];
    tabLife.abort();
    tabLife = new AbortController();
    const life = eitherSignal(signal, tabLife.signal);
    fill(
      content,
      load
        ? section(async () => (await load().catch(reloadRelease)).default(room, life)).element
        : now,
    );
    noteState();
  }

  /** @param {string | null} name */
  function drawTabs(name) {
    showTab(name);
    /** @type {[string, string][]} */
    const options = Object.entries(TABS).map(([id, [text]]) => [id, text]);
    fill(tabStrip, choice("Show", [["now", "Now"], ...options], tab ?? "now", showTab));
  }

  /** @param {HTMLElement | null} element a board or a lesson, which takes the whole window */
  function cover(element) {
    if (element && tab) drawTabs(null);
    fill(root, element ?? page);
    if (!element) setTitle(room.club.name);
  }

  /** @param {Wire.Tournament} tournament */
  function changed(tournament) {
    shown = tournament;
    draw();
  }

  /** @param {string | null} id */
  function follow(id) {
    if (id === (followed?.id ?? null)) return followed?.view.redraw();
    followed?.end.abort();
    if (root.firstChild !== page) cover(null);
    if (shown?.id !== id) shown = null;
    followed = null;
    if (!id) return;
    const end = new AbortController();
    const view = evening(id, room, eitherSignal(signal, end.signal), { cover, changed });
    followed = { id, end, view };
  }

  function draw() {
    const { club } = room;
    if (byCode && club.code) clubIds.set(club.code, club.id);
    redraw(head, [club.name, club.code, club.role], () => {
      noteState();
      return [
        h("h1", {}, h("bdi", {}, club.name)),
        club.code && button("small", [icon("share"), "Invite"], () => openInvite(room.club)),
        club.role !== "owner" && reportClubFlag(club.id, club.name),
        hosts(club) &&
          iconButton("menu", "Club settings", async () => (await hostTools()).openSettings(room)),
      ];
    });
    const id = idToShow(club, shown);
    follow(id);
    redraw(
      current,
      id ?? [club.role, club.last_tournament_id],
      () => followed?.view.element ?? idle(room, signal),
    );
    const others = club.tournaments.filter((each) => each.id !== id);
    redraw(coming, others, () =>
      others.length ? panel("Coming up", h("ul", "match-list", others.map(tournamentRow))) : null,
    );
    carryOver(club);
  }

  drawTabs(tab);
  draw();
  return root;
}
