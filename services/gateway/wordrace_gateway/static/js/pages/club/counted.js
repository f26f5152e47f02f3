// The season and the list of past tournaments are projected a moment after a tournament ends.

import { clubs } from "../../club/api.js";
import { sleep } from "../../lib/time.js";

const MAX_TRIES = 4;
const GAP_MS = 500;

/**
 * Waits briefly until the latest tournament has been counted.
 * @param {Wire.Club} club @returns {Promise<Wire.TournamentList>} the first page of past tournaments
 */
export async function awaitCounted({ id, last_tournament_id: lastId }) {
  for (let tries = 1; ; tries++) {
    const page = await clubs.past(id, null);
    const counted = !lastId || page.tournaments.some((each) => each.id === lastId);
    if (counted || tries === MAX_TRIES) return page;
    await sleep(GAP_MS);
  }
}
