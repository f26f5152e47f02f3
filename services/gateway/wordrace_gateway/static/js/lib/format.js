// Numbers, dates and names as text. A day is the server's, so it is never moved to the local zone.

/** @param {number | null | undefined} value */
export const points = (value) => (value == null ? "–" : value.toLocaleString("en"));

/** `full_house` as "Full house". @param {string} slug */
export const label = (slug) => slug.charAt(0).toUpperCase() + slug.slice(1).replaceAll("_", " ");

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${points(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} change */
export const signed = (change) => (change < 0 ? `−${-change}` : `+${change}`);

/** @param {number} place */
export function ordinal(place) {
  const isTeen = Math.floor(place / 10) % 10 === 1;
  return `${place}${(!isTeen && ["st", "nd", "rd"][(place % 10) - 1]) || "th"}`;
}

/** A user's text for a sentence, whose direction it then can't change. @param {string} text */
export const isolated = (text) => `\u2068${text}\u2069`;

/** @param {Wire.Rating} rating */
export const ratingText = (rating) => `${rating.value}${rating.provisional ? "?" : ""}`;

/** @param {number} ms */
export function clockText(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number} ms */
export function roughly(ms) {
  const minutes = Math.max(1, Math.ceil(ms / 60_000));
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return plural(Math.floor(minutes / 60), "hour");
  return plural(Math.round(minutes / 1440), "day");
}

/** How long something took, which may be a script's blink or a month of Endless. @param {number} ms */
export function durationText(ms) {
  if (ms < 5) return "<0.01 s";
  if (ms < 9950) return `${(ms / 1000).toFixed(ms < 995 ? 2 : 1)} s`;
  if (ms < 59_500) return `${Math.round(ms / 1000)} s`;
  return ms < 3_599_500 ? clockText(Math.round(ms / 1000) * 1000) : roughly(ms);
}

/** @param {string} day such as 2026-12-24 @param {Intl.DateTimeFormatOptions} [style] */
export const dayText = (day, style = { dateStyle: "medium" }) =>
  new Date(day).toLocaleDateString("en", { ...style, timeZone: "UTC" });

/** @param {string} moment */
export const momentText = (moment) =>
  new Date(moment).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

/** @param {string[]} items */
export const listText = (items) => new Intl.ListFormat("en").format(items);

/** "A, B, or C". @param {string[]} items */
export const eitherText = (items) =>
  new Intl.ListFormat("en", { type: "disjunction" }).format(items);
