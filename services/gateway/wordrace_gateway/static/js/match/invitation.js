// A challenge, for someone who may take a seat in it.

import { toast } from "../lib/announce.js";
import { Problem, api } from "../lib/api.js";
import { fill, h, redraw } from "../lib/dom.js";
import { isolated } from "../lib/format.js";
import { go } from "../lib/router.js";
import { absence, ensurePlayer, whoAmI } from "../lib/session.js";
import { button, linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { explain } from "../ui/notices.js";
import { actingHost, isInvited } from "./fold.js";
import { startingGrid } from "./grid.js";
import { primer, sheet } from "./sheet.js";

/** @import { PhaseView, Scene } from "./screen.js" */

/** A newcomer's name, with one ready to accept. */
function nameField() {
  const error = h("p", { class: "error", role: "alert", id: "name-error" });
  const input = h("input", {
    id: "your-name",
    autocomplete: "nickname",
    maxlength: 200,
    spellcheck: "false",
    "aria-describedby": error.id,
  });
  input.addEventListener("focus", () => input.value === input.defaultValue && input.select());
  // As the default value, it gives way to anything that has been typed meanwhile.
  api.guestName().then(
    ({ name }) => (input.defaultValue = name),
    () => {},
  );

  async function register() {
    const wanted = input.value.trim();
    try {
      await ensurePlayer(wanted || undefined);
    } catch (problem) {
      if (!(problem instanceof Problem && /name/.test(problem.code))) throw problem;
      fill(error, explain(problem));
      input.ariaInvalid = "true";
      input.focus();
      return false;
    }
    const given = (await whoAmI())?.name;
    if (wanted && given && given !== wanted) toast(`You're playing as ${isolated(given)}.`);
    return true;
  }

  const element = h("div", "field", h("label", { for: input.id }, "Your name"), input, error);
  return { element, register };
}

/** @param {Scene} scene @returns {PhaseView} */
export function invitation(scene) {
  const { match, takeSeat, meId } = scene;
  const grid = startingGrid(scene);
  const newcomer = !meId && absence() !== "banned" ? nameField() : null;
  const sit = () => takeSeat(() => api.act(match.id, "join"));
  const join = button("primary big", [icon("play"), "Join the race"], async () => {
    if (!newcomer) await ensurePlayer();
    else if (!(await newcomer.register())) return;
    await sit();
  });
  const decline = () => api.act(match.id, "decline").then(() => go("/", { replace: true }));
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    join.click();
  }
  const title = h("span");
  const element = sheet(
    match,
    title,
    newcomer && h("form", { onsubmit }, newcomer.element),
    h(
      "div",
      "actions",
      join,
      isInvited(match, meId)
        ? button("big", "Decline", decline)
        : linkButton("big", [icon("eye"), "Watch"], `/m/${match.id}?watch`),
    ),
    match.pace === "anytime" &&
      h("p", "quiet", "You start as soon as you join, against your rivals' ghosts."),
    primer(scene),
    grid.element,
  );
  return {
    element,
    update(now) {
      const offer = now.rematch_of != null && isInvited(now, meId);
      const { name } = offer ? now.seats[0].player : actingHost(now);
      redraw(title, name, () => [
        h("bdi", {}, name),
        offer ? " wants a rematch" : " challenges you",
      ]);
      grid.update(now);
    },
  };
}
