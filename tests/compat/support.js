// What MDN's browser-compat-data says of a feature, which is named by its path there.

import { createRequire } from "node:module";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** @typedef {Record<string, string>} Browsers the oldest version of each */
/** @typedef {{feature: string, line: number, lacking: string[]}} Use */

/** @param {string} feature such as `css.types.color.light-dark` @returns {any} */
export const entry = (feature) =>
  feature
    .split(".")
    .reduce((node, key) => (node && Object.hasOwn(node, key) ? node[key] : undefined), data);

/** @param {string} feature */
export const isKnown = (feature) => Boolean(entry(feature)?.__compat);

/** @param {string} browser @param {string} version */
export const isRelease = (browser, version) => Boolean(data.browsers[browser]?.releases[version]);

/** @param {string | false | undefined} version such as `16.4`, `≤37` or `preview` @param {string} oldest */
const reached = (version, oldest) =>
  Boolean(version) &&
  version !== "preview" &&
  String(version).replace("≤", "").localeCompare(oldest, "en", { numeric: true }) <= 0;

/**
 * The browsers whose oldest version lacks all or part of the feature, each with what it would take.
 * @param {string} feature @param {Browsers} browsers @param {string[]} [prefixes] given beside it
 */
export function lacking(feature, browsers, prefixes = []) {
  if (!isKnown(feature)) return ["MDN has no record of it"];
  return Object.entries(browsers).flatMap(([browser, oldest]) => {
    const records = [entry(feature).__compat.support[browser] ?? []]
      .flat()
      .filter((each) => each.version_added && !each.flags && !each.alternative_name);
    const present = records.filter(
      (each) => reached(each.version_added, oldest) && !reached(each.version_removed, oldest),
    );
    const whole = present.filter((each) => !each.partial_implementation);
    if (whole.some(({ prefix }) => !prefix || prefixes.includes(prefix))) return [];
    if (whole.length) return `${browser} needs ${whole[0].prefix}`;
    if (present.length) return `${browser} ${oldest} has only part of it`;
    return records.length
      ? `${browser} has it from ${records[0].version_added}`
      : `${browser} lacks it`;
  });
}
