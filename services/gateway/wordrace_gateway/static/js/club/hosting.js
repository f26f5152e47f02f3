// Hosting in one tap.

import { playableGames } from "../games/catalog.js";
import { go } from "../lib/router.js";
import { ensurePlayer, whoAmI } from "../lib/session.js";
import { clubs, tournaments } from "./api.js";
import { clubAddress, hosts, isOn } from "./facts.js";

const USUAL_CLOCKS_S = [180, 120, 180];
const LONGEST_NAME = 32;
const PLAIN_NAME = "Game night";

export const racedGames = () => playableGames().filter(({ modes }) => modes.includes("challenge"));

/** The games take turns, and a game that comes round again is a level harder. @returns {Wire.NewRound[]} */
export function usualRounds() {
  const games = racedGames();
  return USUAL_CLOCKS_S.map((clock, index) => {
    const { id, levels } = games[index % games.length];
    const lap = Math.floor(index / games.length);
    return { game: id, level: levels[Math.min(lap, levels.length - 1)], clock_s: clock };
  });
}

/** @param {Wire.Club} club */
export const openLobby = (club) => tournaments.create(club.id, { rounds: usualRounds() });

/** A new guest's name is not of their choosing, so their club isn't named after it. @param {Wire.Me | null} me */
function clubName(me) {
  const own = me && `${me.name}'s game night`;
  return own && own.length <= LONGEST_NAME ? own : PLAIN_NAME;
}

/** Makes whichever of the guest, the club and the lobby is missing, and goes there. */
export async function hostGameNight() {
  const name = clubName(await whoAmI());
  await ensurePlayer();
  const hosted = (await clubs.mine()).clubs.filter(hosts);
  const busy = hosted.find((each) => each.tournaments.some(isOn));
  const club = busy ?? hosted.at(0) ?? (await clubs.create({ name }));
  if (!busy) await openLobby(club);
  await go(clubAddress(club));
}
