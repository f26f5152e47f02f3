// Shows a page when Wordrace is opened with no connection. It caches nothing, so nothing goes stale.

// A proxy gives these while the gateway is away, and the gateway gives 503 while it starts.
const AWAY = [502, 503, 504];
// Whoever opens one of these wants the answer itself.
const NOT_A_PAGE = /\/(api\/v1\/.*|healthz|readyz|metrics)$/;

/** Runs in the offline page. It asks for the worker's own file, which costs the site nothing. */
function comeBack(probeUrl) {
  const waitsMs = [1000, 2000, 3000, 5000];
  let [tries, timer] = [0, 0];
  function wait() {
    clearTimeout(timer);
    timer = setTimeout(probe, waitsMs[Math.min(tries++, waitsMs.length - 1)]);
  }
  async function probe() {
    const patience = new AbortController();
    setTimeout(() => patience.abort(), 5000);
    const options = { method: "HEAD", cache: "no-store", signal: patience.signal };
    const reply = document.hidden ? null : await fetch(probeUrl, options).catch(() => null);
    if (reply && reply.status < 500) location.reload();
    else wait();
  }
  addEventListener("online", probe);
  document.addEventListener("visibilitychange", probe);
  // Following the link would drop the fragment, which holds a sign-in link's code.
  document.querySelector("a").addEventListener("click", (event) => {
    event.preventDefault();
    location.reload();
  });
  wait();
}

const offlinePage = (title, nonce) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Offline · Wordrace</title>
<link rel="icon" href="data:,">
<style>
  body { margin: 0; height: 100vh; display: grid; place-content: center; text-align: center;
    background: #141c3a; color: #fffaf0; font: 1.1rem/1.5 system-ui, sans-serif; }
  main { padding: 1.5rem; }
  div { width: 64px; height: 64px; margin: auto; border-radius: 10px; rotate: -6deg;
    background: repeating-conic-gradient(#fffaf0 0 25%, #2b46c8 0 50%) 0 0 / 50% 50%; }
  a { display: inline-block; padding: .7rem 1.4rem; border-radius: 12px; font-weight: 700;
    background: #ffc933; color: #141c3a; text-decoration: none; }
</style>
<main><div></div><h1>${title}</h1>
<p>Wordrace can't be reached. This page will come back by itself.</p><a href="">Try again</a></main>
<script nonce="${nonce}">(${comeBack})(${JSON.stringify(String(self.location))})</script>`;

function offline(title) {
  const nonce = crypto.randomUUID();
  const policy =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; " +
    `script-src 'nonce-${nonce}'`;
  const headers = { "Content-Type": "text/html", "Content-Security-Policy": policy };
  return new Response(offlinePage(title, nonce), { headers });
}

async function navigate(request) {
  const reply = await fetch(request).catch(() => null);
  if (!reply) return offline("You're offline");
  const away = AWAY.includes(reply.status) && !NOT_A_PAGE.test(new URL(request.url).pathname);
  return away ? offline("Wordrace is not answering") : reply;
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate") event.respondWith(navigate(event.request));
});
