// A club's big screen, for a television or a shared window.

import { fill, h } from "../lib/dom.js";
import { noteAddress, setTitle } from "../lib/router.js";
import { eitherSignal } from "../lib/signals.js";
import { currentPath } from "../lib/site.js";
import { displayControls } from "../screen/controls.js";
import { createDirector } from "../screen/director.js";
import { followClub } from "../screen/feed.js";
import { loadGames } from "../screen/games.js";
import { keyForm } from "../screen/key-form.js";
import { reactionLayer } from "../screen/reactions.js";
import { followReleases } from "../screen/release.js";
import { wearStyles } from "../screen/styles.js";
import { stayAwake } from "../tournament/awake.js";
import { loading } from "../ui/notices.js";

/** @type {import("../lib/router.js").Page} */
export default async function screenPage({ signal }) {
  await wearStyles(signal);
  const content = h("div", "show-content");
  const link = h("p", { class: "show-link", role: "status" });
  const reactions = reactionLayer();
  const element = h("div", { class: "show", "data-title": "Big screen" });
  fill(element, content, reactions.element, link, displayControls(element, signal));
  let quiet = true;

  function start() {
    const ending = new AbortController();
    const until = eitherSignal(signal, ending.signal);
    const director = createDirector(until);
    /** @type {Promise<void> | undefined} */
    let games;
    fill(content, loading());
    followClub(until, {
      async view(view) {
        await (games ??= loadGames());
        if (until.aborted) return;
        if (!content.contains(director.element)) fill(content, director.element);
        setTitle(`${view.club.name} · Big screen`);
        quiet = !view.tournament || view.tournament.status === "waiting";
        director.update(view);
      },
      refused(refused) {
        ending.abort();
        fill(link);
        fill(content, keyForm(refused, tryKey));
        content.querySelector("input")?.focus();
      },
      link(connected) {
        const text = connected ? "" : "Reconnecting…";
        if (link.textContent !== text) link.textContent = text;
      },
      reactions: reactions.add,
    });
  }

  /** @param {string} key */
  function tryKey(key) {
    noteAddress(`${currentPath()}?${new URLSearchParams({ key })}`);
    start();
  }

  stayAwake(signal)(true);
  followReleases(signal, () => quiet);
  start();
  return element;
}
