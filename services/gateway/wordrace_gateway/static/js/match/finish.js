// A finished race's order, with what each place did to a rating.

import { h, unseen } from "../lib/dom.js";
import { ordinal, points, ratingText, signed } from "../lib/format.js";
import { playerLink, silks } from "../ui/players.js";

/** @param {Wire.Seat} seat @param {Wire.Seat | undefined} next the one placed after it */
function remark(seat, next) {
  if (seat.resigned) return seat.moves ? "Resigned" : "No move";
  const level = next?.score === seat.score && !next.resigned;
  return level && next.place !== seat.place && "Quicker";
}

/** @param {Wire.Seat} seat */
const ratingChange = ({ rating, rating_change: change, rating_after: after }) =>
  rating &&
  change != null &&
  h(
    "span",
    "rating-change",
    unseen("Rating "),
    ratingText(rating),
    after && [
      h("span", { "aria-hidden": true }, " → "),
      unseen(", now "),
      h("b", {}, ratingText(after)),
    ],
    ` (${signed(change)})`,
  );

/** @param {Wire.Match} match */
export function finishingOrder(match) {
  const best = Math.max(1, ...match.seats.map((seat) => seat.score ?? 0));
  const seats = match.seats.toSorted((a, b) => (a.place ?? 0) - (b.place ?? 0));
  return seats.map((seat, index) => {
    const shared = seats.some((other) => other !== seat && other.place === seat.place);
    const tag = remark(seat, seats[index + 1]);
    return h(
      "li",
      { class: `seat-${seat.seat}`, "--share": (seat.score ?? 0) / best },
      h("b", "place", seat.place && `${shared ? "=" : ""}${ordinal(seat.place)}`),
      silks(seat.seat),
      h(
        "span",
        "finisher",
        playerLink(seat.player),
        tag && h("span", "tag", tag),
        // The result says why, where a rating stays as it was.
        !(match.rating_note && !seat.rating_change) && ratingChange(seat),
      ),
      h("b", "final-score", points(seat.score)),
    );
  });
}
