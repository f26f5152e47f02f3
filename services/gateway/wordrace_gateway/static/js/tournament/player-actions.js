// What a player or a spectator can do about a tournament.

import { tournaments } from "../club/api.js";
import { hosts } from "../club/facts.js";
import { enter, joinForm } from "../club/joining.js";
import { download } from "../club/tables.js";
import { titleOf } from "../games/catalog.js";
import { h, redraw } from "../lib/dom.js";
import { showAgain } from "../lib/router.js";
import { button, dialog } from "../ui/controls.js";
import { renameDialog } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { hasMore, ownStanding } from "./words.js";

/** @typedef {{learn: (game: string) => Promise<void>, reconnect: () => void}} Means */

/** @param {import("../club/follow.js").Room} room @param {Means} means */
export function playerActions(room, { learn, reconnect }) {
  const element = h("div", "actions");
  const footer = h("div", "small-print");

  /** A public club's tournament can be joined from outside the club. @param {Wire.Tournament} tournament */
  function join(tournament) {
    const { club, me } = room;
    if (club.role || !club.code) return enter(tournament);
    return dialog(
      "Join the tournament",
      joinForm({ code: club.code, me, tournamentId: tournament.id }, showAgain),
      h("p", "quiet", "This makes you a member of ", h("bdi", {}, club.name), ". No sign-up."),
    );
  }

  return {
    element,
    footer,
    /** @param {Wire.Tournament} tournament */
    update(tournament) {
      const { id, status, round, rounds } = tournament;
      const own = ownStanding(tournament);
      const open = hasMore(tournament);
      const entered = Boolean(own && !own.away);
      const hosting = hosts(room.club);
      const game = open && rounds[round].game;
      const isNew = !own?.rounds.some(
        ({ score }, index) => score != null && rounds[index].game === game,
      );
      const joinText = own?.away
        ? "Come back"
        : hosting
          ? "I'm playing too"
          : "Join the tournament";
      redraw(element, [entered, game, isNew, joinText], () => [
        open && !entered && button(hosting ? "" : "primary big", joinText, () => join(tournament)),
        game &&
          entered &&
          isNew &&
          button("", [icon("bulb"), `Learn ${titleOf(game)} while you wait`], () => learn(game)),
      ]);
      const name = own && !own.name_hidden && own.player.name;
      redraw(footer, [entered, open, name, status], () => [
        entered &&
          open && [
            name && h("span", "quiet", "Playing as ", h("b", {}, h("bdi", {}, name))),
            name && button("link", "Rename", () => renameDialog(name, reconnect)),
            button("link", status === "waiting" ? "Leave" : "Sit out", () =>
              tournaments.act(id, "leave"),
            ),
          ],
        status === "waiting" &&
          tournament.starts_at &&
          download("Add to calendar", `/tournaments/${id}/calendar.ics`),
        status === "finished" && download("The record", `/tournaments/${id}/record`),
        status === "finished" && hosting && download("CSV", `/tournaments/${id}/table.csv`),
      ]);
    },
  };
}
