// The running score of a challenge and its rematches, in words. Everything here is pure.

import { isolated, plural } from "../lib/format.js";

/** @param {Wire.Match} match */
export function seriesTerm({ series }) {
  if (series?.best_of) return `Best of ${series.best_of} · Game ${series.game}`;
  return series && series.game > 1 ? `Game ${series.game}` : null;
}

/** Nothing for a single race. @param {Wire.Match} match */
export function seriesText(match) {
  const { series, seats, you } = match;
  if (!series || !seriesTerm(match)) return null;
  const order = seats.toSorted((a, b) => series.wins[b.seat] - series.wins[a.seat]);
  const wins = order.map(({ seat }) => series.wins[seat]);
  const own = order[0].seat === you;
  const name = own ? "You" : isolated(order[0].player.name);
  const score = seats.length > 2 ? `with ${plural(wins[0], "win")} to ${wins[1]}` : wins.join("–");
  const tied = series.draws ? ` (${series.draws} tied)` : "";
  if (series.winner != null) return `${name} ${own ? "win" : "wins"} the series ${score}${tied}`;
  if (wins[0] === wins[1])
    return seats.length > 2
      ? `Level at the top, on ${plural(wins[0], "win")}${tied}`
      : `Level at ${score}${tied}`;
  return `${name} ${own ? "lead" : "leads"} ${score}${tied}`;
}
