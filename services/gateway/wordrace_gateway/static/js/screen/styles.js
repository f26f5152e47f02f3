// The stylesheet of the big screen and the overlay, which no other page loads.

const ADDRESS = new URL("../../css/screen.css", import.meta.url).href;

/**
 * It takes over the whole window, so it goes when the page does.
 * @param {AbortSignal} signal
 */
export async function wearStyles(signal) {
  const served = [...document.querySelectorAll("link")].find(({ href }) => href === ADDRESS);
  const link =
    served ?? Object.assign(document.createElement("link"), { rel: "stylesheet", href: ADDRESS });
  signal.addEventListener("abort", () => link.remove());
  if (served) return;
  // The page was reached by a link from another of the site's.
  await new Promise((resolve) => {
    link.onload = link.onerror = resolve;
    document.head.append(link);
  });
}
