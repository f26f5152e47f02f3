// A tournament's players and their table: in all, in the running round, and in each that has ended.

import { tournaments } from "../club/api.js";
import { hosts } from "../club/facts.js";
import { hostTools } from "../club/host/load.js";
import { rankTable, replayLink } from "../club/tables.js";
import { gameTitle } from "../games/catalog.js";
import { h, redraw } from "../lib/dom.js";
import { plural, points } from "../lib/format.js";
import { reportLink } from "../report/links.js";
import { section } from "../ui/section.js";
import { button, choice, iconButton } from "../ui/controls.js";
import { empty } from "../ui/notices.js";
import { playerName } from "../ui/players.js";
import { roundAnswer } from "./answer.js";
import { liveOrder, roundsEnded, scoresAreLive } from "./ranks.js";

/** @import { Room } from "../club/follow.js" */
/** @import { Row } from "../club/tables.js" */

// The live table is drawn several times a second, so it keeps to the leaders and the viewer.
const LIVE_ROWS = 10;

/** @param {Room} room @param {Wire.Player} player */
const manage = async (room, player) => (await hostTools()).openMember(room, player);

/** The latest to arrive comes first. @param {Wire.Tournament} tournament @param {Room} room */
function lobbyList({ standings, you }, room) {
  if (!standings.length)
    return empty("Nobody has joined yet", "Names show here as players arrive.");
  const hosting = hosts(room.club);
  const names = standings
    .toSorted((a, b) => b.entrant - a.entrant)
    .map(({ player, entrant }) =>
      h(
        "li",
        entrant === you ? "own" : "",
        hosting
          ? h("button", { type: "button", onclick: () => manage(room, player) }, playerName(player))
          : playerName(player),
      ),
    );
  return [
    h("ul", "arrivals", names),
    hosting && h("p", "quiet", "Tap a name to hide it or to remove the player."),
    reportLink(
      standings.map(({ player }) => ({ player })),
      room.me?.id,
    ),
  ];
}

/** @param {Wire.Tournament} tournament @param {Room} room */
function totals(tournament, room) {
  const headings = Array.from({ length: roundsEnded(tournament) }, (_, index) => `R${index + 1}`);
  const open = !tournament.ended_at;
  const rows = tournament.standings.map(({ rank, player, away, rounds, points: total }) => ({
    rank: headings.length ? rank : null,
    player,
    note: open && away && "Out",
    cells: [
      ...rounds.map((each) => h("span", "quiet", each.score == null ? "–" : each.points)),
      points(total),
    ],
    end:
      hosts(room.club) &&
      open &&
      iconButton("more", `Manage ${player.name}`, () => manage(room, player)),
  }));
  return rankTable("Standings", [...headings, "Total"], rows, room.me?.id);
}

/** @param {Wire.Tournament} tournament @param {boolean} whole @returns {Row[]} */
function liveRows(tournament, whole) {
  const live = scoresAreLive(tournament);
  return liveOrder(tournament)
    .filter(
      ({ standing }, index) => whole || index < LIVE_ROWS || standing.entrant === tournament.you,
    )
    .map(({ standing: { player, played, finished }, rank, score }) => {
      const state = finished ? (played ? "Done" : "Sat out") : played ? "Played" : "Thinking";
      if (!live) return { rank: null, player, cells: [h("span", "quiet", state)] };
      return { rank, player, note: finished && state, cells: [points(score)] };
    });
}

/** @param {Wire.Tournament} tournament @param {number} number @param {Room} room */
const endedRound = (tournament, number, { me }) =>
  section(async () => {
    const { id, rounds } = tournament;
    const report = await tournaments.round(id, number);
    const { results } = report;
    const own = results.find(({ player, score }) => player.id === me?.id && score != null);
    const rows = results.map((result) => ({
      rank: result.place,
      player: result.player,
      match_id: result.score == null ? null : result.match_id,
      cells: [points(result.score), result.points],
      end: result.score != null && replayLink(result, own?.match_id),
    }));
    return [
      h("h3", {}, `Round ${number}: ${gameTitle(rounds[number - 1])}`),
      roundAnswer(tournament, number, report),
      rankTable(`Round ${number}`, ["Score", "Points"], rows, me?.id),
    ];
  }).element;

/** @param {Room} room */
export function tablePanel(room) {
  const title = h("h2");
  const views = h("div", "views");
  const body = h("div", "stack");
  const more = button("small", "Show everyone", () => {
    whole = true;
    draw();
  });
  const element = h("section", "panel", title, views, body, more);
  /** @type {Wire.Tournament} */
  let tournament;
  let view = "total";
  let whole = false;

  /** @param {string} value */
  function choose(value) {
    view = value;
    draw();
  }

  function drawViews() {
    const playing = tournament.status === "playing";
    view = playing ? "live" : "total";
    /** @type {[string, string][]} */
    const options = [["total", "Total"]];
    for (let number = 1; number <= roundsEnded(tournament); number++)
      options.push([`${number}`, `R${number}`]);
    if (playing) options.push(["live", "Live"]);
    return tournament.round > 0 && choice("Table", options, view, choose);
  }

  function draw() {
    const { status, round, standings, version } = tournament;
    const heading = round
      ? "Standings"
      : standings.length
        ? plural(standings.length, "player")
        : "Players";
    element.hidden = status === "cancelled";
    redraw(title, heading, () => heading);
    redraw(views, [round, status], drawViews);
    more.hidden = view !== "live" || whole || liveOrder(tournament).length <= LIVE_ROWS;
    if (view === "live") {
      const live = scoresAreLive(tournament);
      const facts = standings.map((each) => [
        each.player.name,
        each.live_score,
        each.played,
        each.finished,
      ]);
      return redraw(body, [view, whole, facts], () => [
        !live && h("p", "quiet", "Scores show when the round ends."),
        rankTable(
          "This round",
          [live ? "Score" : "So far"],
          liveRows(tournament, whole),
          room.me?.id,
        ),
      ]);
    }
    if (view !== "total")
      return redraw(body, view, () => endedRound(tournament, Number(view), room));
    const facts = [version, room.club.role, standings.map(({ player }) => player.name)];
    redraw(body, facts, () => (round ? totals(tournament, room) : lobbyList(tournament, room)));
  }

  return {
    element,
    /** @param {Wire.Tournament} now */
    update(now) {
      tournament = now;
      draw();
    },
  };
}
