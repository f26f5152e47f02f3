// A blocking script, so that the chosen theme is in place before the first paint.
try {
  const { dataset } = document.documentElement;
  // A blocking script can't import `storageKey`.
  dataset.theme = localStorage.getItem(`wordrace${dataset.prefix}.theme`) ?? "system";
} catch {
  // Storage is switched off, so the system's theme stands.
}
