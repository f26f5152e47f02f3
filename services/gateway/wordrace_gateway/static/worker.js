// Shows a page when Wordrace is opened with no connection. It caches nothing, so nothing goes stale.

const OFFLINE_PAGE = `<!doctype html>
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
<main><div></div><h1>You're offline</h1>
<p>Wordrace can't be reached. Your games are saved.</p><a href="">Try again</a></main>`;

const offline = () =>
  new Response(OFFLINE_PAGE, {
    headers: {
      "Content-Type": "text/html",
      "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    },
  });

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate") event.respondWith(fetch(event.request).catch(offline));
});
