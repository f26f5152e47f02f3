// A club's address. A member gets the club, and anyone else is asked for a name first.

import { clubs } from "../club/api.js";
import { codeForm } from "../club/code-form.js";
import { isCode, tidyCode } from "../club/facts.js";
import { WRONG_CODE, joinForm } from "../club/joining.js";
import { clubIds } from "../club/memory.js";
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { reloadRelease, showAgain } from "../lib/router.js";
import { loadRules } from "../lib/rules.js";
import { whoAmI } from "../lib/session.js";
import { reportClubLink } from "../report/links.js";
import { homeLink, notice } from "../ui/notices.js";

/** Joining needs none of this, so a newcomer's browser fetches it while they type. */
async function loadInside() {
  const inside = import("./club/inside.js").catch(reloadRelease);
  await Promise.all([inside, loadRules()]);
  return (await inside).inside;
}

/** @param {unknown} problem @returns {null} */
function unlessMissing(problem) {
  if (problem instanceof Problem && problem.status === 404) return null;
  throw problem;
}

/** @param {string} code @param {Wire.ClubPreview | null} club null if it couldn't be looked up @param {Wire.Me | null} me */
function door(code, club, me) {
  const form = joinForm({ code, me }, ({ id }) => {
    clubIds.set(code, id);
    return showAgain();
  });
  const headStart = () => loadInside().catch(() => {});
  form.addEventListener("input", headStart, { once: true });
  form.addEventListener("submit", headStart, { once: true });
  if (!me) requestAnimationFrame(() => form.querySelector("input")?.focus());
  const terms = [`Code ${code}`, club && plural(club.members, "member")];
  return h(
    "section",
    "sheet door",
    h(
      "header",
      "banner",
      h("p", {}, "You're joining"),
      h("h1", {}, h("bdi", {}, club?.name ?? "a game night")),
      h(
        "p",
        "terms",
        terms.map((term) => term && h("span", {}, term)),
      ),
    ),
    h(
      "div",
      "stack",
      form,
      h("p", "quiet", "No sign-up. Everyone in the club will see this name."),
      club?.id && h("a", { href: `/c/${club.id}?watch` }, "Just watch"),
      club && reportClubLink(club.id ?? code, club.name),
    ),
  );
}

/** @param {string} code */
const wrongCode = (code) => notice("CODE", "That code didn't work", WRONG_CODE, codeForm(code));

const unknownClub = () =>
  notice(
    "LOST",
    "No such club",
    "It may be private. Ask a member for its code.",
    codeForm(),
    homeLink(),
  );

/** @type {import("../lib/router.js").Page} */
export default async function clubPage({ params: [param], query, signal }) {
  const text = param.replaceAll("%20", "");
  const code = isCode(text) ? tidyCode(text) : null;
  const knownId = code ? clubIds.get(code) : text;
  let [me, club] = await Promise.all([
    whoAmI(),
    knownId ? clubs.read(knownId).catch(unlessMissing) : null,
  ]);

  if (code && !club?.role) {
    let preview;
    try {
      preview = await clubs.lookUp(code).catch(unlessMissing);
    } catch (problem) {
      // Others at this address have mistyped too often. Joining is counted apart, and may work.
      if (problem instanceof Problem && problem.status === 429) return door(code, null, me);
      throw problem;
    }
    if (!preview) return wrongCode(code);
    if (!preview.role || !preview.id) return door(code, preview, me);
    club = await clubs.read(preview.id);
  }
  if (!club) return unknownClub();
  if (!club.role && club.code && !query.has("watch")) return door(club.code, club, me);
  if (code) clubIds.set(code, club.id);
  return (await loadInside())({ club, me, byCode: code !== null, tab: query.get("tab") }, signal);
}
