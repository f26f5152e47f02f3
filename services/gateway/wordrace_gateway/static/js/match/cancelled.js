// A match that was called off, or whose player was moved to another.

import { h } from "../lib/dom.js";
import { isolated, listText } from "../lib/format.js";
import { go } from "../lib/router.js";
import { after } from "../lib/time.js";
import { button, linkButton } from "../ui/controls.js";
import { homeLink, loading, notice, problemNotice } from "../ui/notices.js";
import { isFormer } from "../ui/players.js";
import { openChallenge } from "./challenging.js";
import { quickMatch, startChallenge } from "./start.js";

/** @import { PhaseView, Scene } from "./screen.js" */

const REQUEUE_WAIT_MS = 4000;

/** @type {Record<NonNullable<Wire.Match["cancel_reason"]>, [title: string, text: string]>} */
const REASONS = {
  withdrawn: ["This race was called off", "It won't be played."],
  expired: ["This invitation has expired", "The race didn't start in time."],
  too_few_moves: ["No contest", "Fewer than two players made a move, so there is no winner."],
  requeued: ["This race has moved", "Its player was paired at another table."],
  voided: ["This match was voided", "A moderator has taken it off the record."],
};

/** @param {Wire.Match} match */
const rivalsOf = ({ seats, you }) =>
  seats.flatMap(({ seat, player }) => (seat === you || isFormer(player) ? [] : player));

/** @param {Wire.Match} match @param {keyof typeof REASONS} reason @param {string | undefined} meId @returns {[string, string]} */
function words({ seats, declined = [], capacity }, reason, meId) {
  const names = declined.map(({ id, name }) => (id === meId ? "You" : isolated(name)));
  if (reason === "withdrawn" && names.length && capacity === 1) {
    const title = declined.every(isFormer)
      ? "The invited player has gone"
      : `${listText(names)} declined`;
    return [title, "Nobody is left to race, so it is called off."];
  }
  if (reason === "too_few_moves" && seats.length === 1) {
    const why = seats[0].moves
      ? "Nobody took it up in time."
      : "Its host ran out of time without a move.";
    return ["No contest", why];
  }
  return REASONS[reason];
}

/** @param {Scene} scene @returns {PhaseView} */
export function cancelled({ match, game: view, signal, meId }) {
  const element = h("div");
  const { game, level } = match;
  let following = false;
  return {
    element,
    update(now) {
      const { cancel_reason: reason, next_match_id: nextId, you } = now;
      if (reason === "requeued" && nextId) {
        go(`/m/${nextId}`, { replace: true });
      } else if (reason === "requeued" && you != null) {
        element.replaceChildren(loading("Found a rival"));
        const again = () =>
          quickMatch(match, { replace: true }).catch((problem) =>
            element.replaceChildren(problemNotice(problem, again)),
          );
        if (!following) after(REQUEUE_WAIT_MS, signal, again);
        following = true;
      } else if (reason) {
        const fresh = button("primary", "Start a new race", () =>
          you != null && rivalsOf(now).length
            ? openChallenge({ game, level, rivals: rivalsOf(now) })
            : startChallenge({ game, level, mode: "challenge", view: "fair" }),
        );
        const played =
          reason === "too_few_moves" && now.seed && now.seats.some((seat) => seat.moves);
        const replay = played ? linkButton("", "Replay", `/m/${now.id}/replay`) : null;
        const back = now.rematch_of && linkButton("", "Back to the result", `/m/${now.rematch_of}`);
        const ending = notice("VOID", ...words(now, reason, meId), fresh, replay, back, homeLink());
        ending.lastElementChild?.before(h("div", {}, view.answer?.(now)));
        element.replaceChildren(ending);
      }
    },
  };
}
