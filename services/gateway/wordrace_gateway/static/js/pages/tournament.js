// Any one tournament: to come, live or past.

import { successor } from "../club/agenda.js";
import { clubs, tournaments } from "../club/api.js";
import { clubAddress, hosts } from "../club/facts.js";
import { followClub } from "../club/follow.js";
import { fill, h, redraw } from "../lib/dom.js";
import { go, setTitle, showAgain } from "../lib/router.js";
import { loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { evening } from "../tournament/evening.js";
import { linkButton } from "../ui/controls.js";
import { panel } from "../ui/layout.js";
import { tournamentRow } from "../ui/tournament-list.js";

/** @type {import("../lib/router.js").Page} */
export default async function tournamentPage({ params: [id], signal }) {
  let [tournament, me] = await Promise.all([tournaments.read(id), whoAmI(), loadRules()]);
  const club = await clubs.read(tournament.club_id);
  const address = () => (room.club.role ? clubAddress(room.club) : `/c/${club.id}?watch`);
  const others = h("div");
  // Someone who came to read an old result stays on it, unless they run it again themselves.
  const followsOn = !tournament.ended_at;
  const known = new Set(club.tournaments.map((each) => each.id));

  function draw() {
    const next = room.club.role && successor(room.club, tournament);
    if (next && (followsOn || (hosts(room.club) && !known.has(next.id)))) return void go(address());
    const open = room.club.tournaments.filter((each) => each.id !== id);
    redraw(
      others,
      open,
      () =>
        open.length > 0 &&
        panel("Also in this club", h("ul", "match-list", open.map(tournamentRow))),
    );
    view.redraw();
  }

  const room = followClub(club, me, signal, { change: draw, gone: showAgain });
  const view = evening(id, room, signal, {
    cover(element) {
      fill(root, element ?? page);
      if (!element) setTitle(club.name);
    },
    changed(now) {
      tournament = now;
      draw();
    },
  });
  const head = h(
    "header",
    "club-head",
    h("h1", {}, h("bdi", {}, club.name)),
    linkButton("small", "The club", address()),
  );
  const page = h("div", "stack", head, view.element, others);
  const root = h("div", { "data-title": club.name }, page);
  return root;
}
