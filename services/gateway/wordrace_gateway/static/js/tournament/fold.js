// A tournament's frames become state here, and nowhere else. Everything in this module is pure.

/**
 * @param {Wire.Tournament | null} tournament
 * @param {Wire.TournamentFrame} frame
 * @returns {Wire.Tournament | null} the same object, if the frame changes nothing
 */
export function fold(tournament, frame) {
  switch (frame.type) {
    case "snapshot":
      return frame.tournament;
    case "update": {
      if (tournament?.status !== "playing" || frame.round !== tournament.round) return tournament;
      const changes = new Map(frame.standings.map((change) => [change.entrant, change]));
      const standings = tournament.standings.map((standing) => {
        const change = changes.get(standing.entrant);
        return change ? { ...standing, ...change } : standing;
      });
      const { stage = tournament.stage } = frame;
      return { ...tournament, standings, stage };
    }
    case "reactions":
    case "error":
    case "pong":
      return tournament;
    default:
      // The type check fails here for a frame with no case. A later server's is passed over.
      /** @satisfies {never} */ (frame);
      return tournament;
  }
}
