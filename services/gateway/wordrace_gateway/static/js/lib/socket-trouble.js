// Finds out why sockets won't open, and says so. A browser never tells a page why a handshake
// failed, so the gateway is asked over HTTP whether it would have accepted that socket.

import { Problem, post } from "./api.js";
import { byId } from "./dom.js";

// One yes may only mean that the server has just come back. So the proxy is blamed after this many
// in a row, each of which followed a socket that failed or stalled. One try can earn only two.
const YESES_TO_BLAME = 3;
const BLOCKED =
  "Live play can't connect: the site answers, but a proxy is dropping WebSockets. " +
  "Tell the site's host, or try another network. We'll keep trying.";
// These refusals last until somebody acts, and the gateway's own words say how.
const WORTH_SHOWING = ["bad_origin", "too_many_sockets"];

/** What each socket that is in trouble has to say. @type {Map<object, string>} */
const troubles = new Map();

/** @param {object} socket @param {string | null} text */
function say(socket, text) {
  if (text) troubles.set(socket, text);
  else troubles.delete(socket);
  const [shown = ""] = troubles.values();
  const element = byId("socket-trouble");
  if (element.textContent !== shown) element.textContent = shown;
}

/** @param {string} path a socket's, under /api/v1 */
export function watchTrouble(path) {
  const [route, query] = path.split(/\/ws\??(?=[^/]*$)/);
  const watch = { suspect, clear };
  let yeses = 0;
  /** The question that is out. An answer to any other is too old to count. @type {object | null} */
  let asking = null;

  /** The socket has failed to open, or is taking long. */
  async function suspect() {
    if (asking) return;
    const question = (asking = {});
    const parameters = new URLSearchParams(query);
    // This has the gateway log it for the host.
    if (yeses + 1 === YESES_TO_BLAME) parameters.set("blocked", "1");
    const refusal = await post(`/socket-check${route}?${parameters}`).then(
      () => null,
      (problem) => problem,
    );
    if (asking !== question) return;
    asking = null;
    yeses = refusal ? 0 : yeses + 1;
    if (refusal instanceof Problem && WORTH_SHOWING.includes(refusal.code))
      say(watch, `Live play can't connect. ${refusal.message}`);
    else say(watch, yeses >= YESES_TO_BLAME ? BLOCKED : null);
  }

  /** The socket is open, or is no longer wanted, or the device is offline. */
  function clear() {
    yeses = 0;
    asking = null;
    say(watch, null);
  }

  return watch;
}
