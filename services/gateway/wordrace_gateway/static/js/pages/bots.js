import { playableGames, titleOf } from "../games/catalog.js";
import { rivals } from "../inbox/api.js";
import { h, redraw } from "../lib/dom.js";
import { listText } from "../lib/format.js";
import { loadRules } from "../lib/rules.js";
import { every } from "../lib/time.js";
import { challengeButton } from "../match/challenging.js";
import { linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { pageHead } from "../ui/layout.js";
import { empty } from "../ui/notices.js";
import { playerLink } from "../ui/players.js";

const POLL_MS = 3000;

/** @param {Wire.OnlineBot} bot */
const row = ({ player, games }) =>
  h(
    "li",
    {},
    h("div", {}, playerLink(player), h("p", "quiet", listText(games.map(titleOf)))),
    challengeButton("small", { rivals: [player], games }),
  );

/** @type {import("../lib/router.js").Page} */
export default async function botsPage({ signal }) {
  const list = h("div", "panel");
  async function refresh() {
    const [online] = await Promise.all([rivals.bots(), loadRules()]);
    const bots = online.bots.filter(({ games }) =>
      playableGames().some(({ id }) => games.includes(id)),
    );
    redraw(list, bots, () =>
      bots.length
        ? h("ul", "people", bots.map(row))
        : empty(
            "No player's bot is online",
            "A bot shows here while it waits for challenges. The house bots are always ready.",
            linkButton("", "Race a house bot", "/"),
          ),
    );
  }
  await refresh();
  // A failed poll leaves the list as it was until the next.
  every(POLL_MS, signal, () => document.hidden || refresh().catch(() => {}));
  const ratings = "/leaderboards?mode=ratings&pool=bots";
  return h(
    "div",
    "stack narrow",
    pageHead("Bots online", linkButton("", [icon("cup"), "Bot ratings"], ratings)),
    list,
    h("p", "quiet", "Players write these with the Python client, and anyone can challenge one."),
  );
}
