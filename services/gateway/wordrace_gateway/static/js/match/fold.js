// Frames become state here, and nowhere else. Everything in this module is pure.

/**
 * @param {Wire.Match | null} match
 * @param {Wire.Frame} frame
 * @returns {Wire.Match | null} the same object, if the frame changes nothing
 */
export function fold(match, frame) {
  switch (frame.type) {
    case "snapshot":
      return frame.match;
    case "update": {
      if (!match || frame.version < match.version) return match;
      const { version, status, winners = match.winners } = frame;
      return { ...withChanges(match, frame.seats), version, status, winners };
    }
    case "ack":
    case "error":
    case "pong":
      return match;
    default:
      // The type check fails here for a frame with no case. A later server's is passed over.
      /** @satisfies {never} */ (frame);
      return match;
  }
}

/** @param {Wire.Match} match @param {Wire.SeatChange[]} changes @returns {Wire.Match} */
export function withChanges(match, changes) {
  const seats = match.seats.map((seat) => {
    const change = changes.find((each) => each.seat === seat.seat);
    return change ? { ...seat, ...change } : seat;
  });
  return { ...match, seats };
}

/** @param {Wire.Match} match */
export const ownSeat = (match) => match.seats.find((seat) => seat.seat === match.you) ?? null;

/** A seat can still be taken, by anyone or by the player that it is kept for. @param {Wire.Match} match */
export const seatsOpen = (match) =>
  !match.rated &&
  match.seats.length < match.capacity &&
  match.status === (match.pace === "live" ? "waiting" : "playing");

/** Anyone with the link can take a seat. @param {Wire.Match} match */
export const hasFreeSeat = (match) =>
  seatsOpen(match) && (match.free_seats ?? +!match.rematch_of) > 0;

/** @param {Wire.Match} match @param {string | undefined} playerId */
export const isInvited = ({ invited = [] }, playerId) => invited.some(({ id }) => id === playerId);

/** @param {Wire.Match} match @param {string | undefined} playerId */
export const wasRemoved = ({ removed_ids: removed = [] }, playerId) =>
  removed.some((id) => id === playerId);

/** @param {Wire.Match} match @param {string | undefined} playerId */
export const maySit = (match, playerId) =>
  isInvited(match, playerId) || (hasFreeSeat(match) && !wasRemoved(match, playerId));

/** @param {Wire.Match} match */
export const hostOf = (match) => match.host ?? match.seats[0].player;

/** @param {Wire.Match} match */
export const isHost = (match) => ownSeat(match)?.player.id === hostOf(match).id;

/** Who runs it: whoever offered a rematch stands in for a host who has yet to sit down. @param {Wire.Match} match */
export const actingHost = (match) =>
  (match.seats.find(({ player }) => player.id === hostOf(match).id) ?? match.seats[0]).player;

/** @param {Wire.Match} match */
export const actsAsHost = (match) => ownSeat(match)?.player.id === actingHost(match).id;

/** The match with each seat's true score, where its board is shown in step. @param {Wire.Match} match @returns {Wire.Match} */
export function withLiveScores(match) {
  if (match.view !== "fair") return match;
  const seats = match.seats.map((seat) => ({ ...seat, score: seat.live_score ?? seat.score }));
  return { ...match, seats };
}

/** From version 2 of the rules, an earlier resigner ranks lower. @param {Wire.Match} match */
export const resignsInOrder = ({ rules = 1 }) => rules > 1;

/** The viewer's rivals have all resigned, and no more can come. @param {Wire.Match} match */
export const lastOneLeft = (match) =>
  match.seats.length > 1 &&
  !seatsOpen(match) &&
  match.seats.every((seat) => seat.seat === match.you || seat.resigned);

/** @param {Wire.Match} match */
export const wonAlone = ({ mode, winners, you }) =>
  mode === "challenge" && winners.length === 1 && winners[0] === you;

/**
 * Of the seats that haven't resigned, those with the best score that can be seen, if any has scored.
 * @param {Wire.Match} match
 */
export function leaders(match) {
  if (match.won_by != null) return [match.seats[match.won_by]];
  const racing = match.seats.filter((seat) => seat.score && !seat.resigned);
  const best = Math.max(...racing.map((seat) => seat.score ?? 0));
  return racing.filter((seat) => seat.score === best);
}

/** @typedef {"round" | "cancelled" | "result" | "invitation" | "searching" | "lobby" | "waiting" | "race"} Phase */

/** @param {Wire.Match} match @param {boolean} watching chose not to take a seat @param {string} [meId] @returns {Phase} */
export function phaseOf(match, watching, meId) {
  const own = ownSeat(match);
  if (match.tournament_id) {
    const over = match.status === "finished" || match.status === "cancelled";
    return own && !over ? "race" : "round";
  }
  if (match.status === "cancelled") return "cancelled";
  if (match.status === "finished") return "result";
  if (!own && !watching && maySit(match, meId)) return "invitation";
  if (match.status === "waiting") return match.rated && own ? "searching" : "lobby";
  if (own?.finished && match.mode === "challenge" && seatsOpen(match)) return "waiting";
  return "race";
}
