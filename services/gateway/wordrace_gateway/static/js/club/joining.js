// The way in: a name, the club, and whatever the club has on.

import { toast } from "../lib/announce.js";
import { Problem, api } from "../lib/api.js";
import { isolated } from "../lib/format.js";
import { changePlayer, ensurePlayer, whoAmI } from "../lib/session.js";
import { msUntil } from "../lib/time.js";
import { oneFieldForm } from "../ui/forms.js";
import { explain } from "../ui/notices.js";
import { clubs, tournaments } from "./api.js";
import { enteredLobbies } from "./memory.js";

// Someone who comes this long before a scheduled start has come for that tournament.
const EARLY_MS = 60 * 60_000;

export const WRONG_CODE = "No club has this code. Check it, or ask the host for the newest one.";

/** @type {Record<string, string>} */
const REFUSALS = {
  unknown_club: WRONG_CODE,
  name_taken: "Someone already has that name, or one just like it. Try adding an initial.",
  club_full: "This club is full, so nobody else can join.",
  club_closed: "This club is closed to newcomers. Ask a host to open it.",
  removed: "A host has removed you from this club. You can join again if a host allows it.",
  too_late: "The last round has started, so it's too late to play. You can watch.",
  tournament_full: "This tournament is full. You can watch.",
};

/** @param {unknown} problem @returns {never} */
function inPlainWords(problem) {
  if (!(problem instanceof Problem) || !REFUSALS[problem.code]) throw problem;
  throw new Problem(problem.status, problem.code, REFUSALS[problem.code]);
}

/** @param {string} name */
async function goBy(name) {
  const made = await ensurePlayer(name);
  if (!made && (await whoAmI())?.name !== name) await changePlayer(() => api.rename({ name }));
  const given = (await whoAmI())?.name;
  if (given && given !== name) toast(`You're playing as ${isolated(given)}.`);
}

/** @param {{id: string, club_id: string}} tournament */
export async function enter({ id, club_id: clubId }) {
  const { status } = await tournaments.act(id, "join").catch(inPlainWords);
  if (status === "waiting") enteredLobbies.set(clubId, id);
}

/** Someone who is too late for one goes into the next. @param {Wire.TournamentSummary[]} open @returns {Promise<void>} */
async function enterFirst([first, ...rest]) {
  if (!first) return;
  await enter(first).catch((problem) => (rest.length ? enterFirst(rest) : toast(explain(problem))));
}

/**
 * Asks for a name, and then joins the club and a tournament. The club is enough to carry on with,
 * so a tournament that refuses the player only says why.
 * @param {{code: string, me: Wire.Me | null, tournamentId?: string}} way without an id, whichever is on
 * @param {(club: Wire.Club) => unknown} joined
 */
export function joinForm({ code, me, tournamentId }, joined) {
  const field = {
    name: "Your name",
    action: "Join",
    value: me?.name,
    autocomplete: "nickname",
    readonly: me?.name_locked,
  };
  return oneFieldForm(field, async (name) => {
    await goBy(name.trim()).catch(inPlainWords);
    const club = await clubs.join(code).catch(inPlainWords);
    const wanted = club.tournaments.filter(({ id, starts_at: startsAt }) =>
      tournamentId ? id === tournamentId : !startsAt || msUntil(startsAt) < EARLY_MS,
    );
    await enterFirst(wanted);
    await joined(club);
  });
}
