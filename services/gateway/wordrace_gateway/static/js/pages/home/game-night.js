// The home page's ways into a club: a code, hosting, and the player's own clubs.

import { clubs } from "../../club/api.js";
import { codeForm } from "../../club/code-form.js";
import { clubAddress, isOn } from "../../club/facts.js";
import { hostGameNight } from "../../club/hosting.js";
import { inboxNews } from "../../inbox/state.js";
import { h, refill } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { go } from "../../lib/router.js";
import { ensurePlayer, whoAmI } from "../../lib/session.js";
import { sleep } from "../../lib/time.js";
import { button, dialog } from "../../ui/controls.js";
import { oneFieldForm } from "../../ui/forms.js";
import { icon } from "../../ui/icons.js";
import { listRow, whenText } from "../../ui/tournament-list.js";

const CLUBS_SHOWN = 3;
// The page waits this long for the list, which would otherwise push the buttons down as it came.
const LIST_WAIT_MS = 400;

function newClub() {
  const isPublic = h("input", { type: "checkbox" });
  dialog(
    "Make a club",
    h(
      "p",
      {},
      "A club has one link and one code, its own Daily tables, and a season of tournaments.",
    ),
    h("label", "check", isPublic, "Public: anyone can watch and join"),
    h("p", "quiet", "That can't be changed later."),
    oneFieldForm({ name: "Club name", action: "Make it" }, async (name) => {
      await ensurePlayer();
      await go(clubAddress(await clubs.create({ name, public: isPublic.checked })));
    }),
  );
}

/** @param {Wire.Club} club */
function clubRow(club) {
  const [next] = club.tournaments;
  const state = next ? whenText(next) : "Nothing is on";
  return listRow(clubAddress(club), h("bdi", {}, club.name), state, plural(club.members, "member"));
}

/** Those with something on come first. @param {HTMLElement} element */
async function showClubs(element) {
  const mine = (await whoAmI()) ? (await clubs.mine()).clubs : [];
  if (!mine.length) return;
  /** @param {Wire.Club} club */
  const liveliness = (club) => (club.tournaments.some(isOn) ? 2 : club.tournaments.length && 1);
  const rows = mine.toSorted((a, b) => liveliness(b) - liveliness(a)).map(clubRow);
  const rest = rows.splice(CLUBS_SHOWN);
  refill(
    element,
    h("h2", {}, "Your clubs"),
    h("ul", "match-list", rows),
    rest.length > 0 &&
      h("details", {}, h("summary", {}, `${rest.length} more`), h("ul", "match-list", rest)),
  );
  element.hidden = false;
}

/** @param {AbortSignal} signal */
export async function gameNight(signal) {
  const own = h("div", { class: "own-clubs", hidden: true });
  // Races need no database, so the page stands without this list.
  await Promise.race([showClubs(own).catch(() => {}), sleep(LIST_WAIT_MS)]);
  inboxNews.addEventListener("change", () => showClubs(own).catch(() => {}), { signal });
  const words = h(
    "span",
    {},
    "Host a game night ",
    h("small", {}, "Up to 200 phones and a big screen"),
  );
  return h(
    "section",
    { class: "panel game-night", "aria-label": "Game night" },
    h("div", "asking", codeForm(), button("link", "Make a club", newClub)),
    button("way primary", [icon("cup"), words], hostGameNight),
    own,
  );
}
