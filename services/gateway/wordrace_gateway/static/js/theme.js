// A blocking script, so that the chosen theme is in place before the first paint.
try {
  document.documentElement.dataset.theme = localStorage.getItem("wordrace.theme") ?? "system";
} catch {
  // Storage is switched off, so the system's theme stands.
}
