// Fails if the client uses anything that one of the oldest browsers lacks.
//
//     node tests/compat/check.js [FOLDER [POLICY]]

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { scriptFaults } from "./scripts.js";
import { styleFaults } from "./styles.js";
import { isRelease } from "./support.js";

/** @typedef {{feature: string, files?: string[], why: string}} Exemption */

/** @param {string} path from the top of the checkout */
const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const folder = resolve(process.argv[2] ?? inCheckout("services/gateway/wordrace_gateway/static"));
const policy = process.argv[3] ?? inCheckout("tests/compat/policy.json");
/** @type {{browsers: import("./support.js").Browsers, exemptions: Exemption[]}} */
const { browsers, exemptions } = JSON.parse(readFileSync(policy, "utf8"));
const wireTypes = [inCheckout("node_modules/.wire/wire.d.ts")].filter(existsSync);

/** @param {string} suffix */
const sources = (suffix) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(suffix))
    .sort()
    .map((name) => join(folder, name));

const found = new Map([
  ...sources(".css").map((path) => [path, styleFaults(readFileSync(path, "utf8"), browsers)]),
  ...scriptFaults(sources(".js"), wireTypes, browsers),
]);

const faults = new Set();
for (const [browser, version] of Object.entries(browsers))
  if (!isRelease(browser, version)) faults.add(`${policy}: there is no ${browser} ${version}`);

const allowed = exemptions.flatMap(({ feature, files = [null] }) =>
  files.map((file) => ({ feature, file, needed: false })),
);
for (const [path, uses] of found) {
  const file = relative(folder, path);
  for (const { feature, line, lacking } of uses) {
    // A feature's exemption takes in its parts, such as a property's keywords.
    const exemption = allowed.find(
      (each) => `${feature}.`.startsWith(`${each.feature}.`) && [null, file].includes(each.file),
    );
    if (exemption) exemption.needed = true;
    else faults.add(`${file}:${line}: ${feature}: ${lacking.join(", ")}`);
  }
}
// An exemption that is no longer needed would hide the next use.
for (const { feature, file, needed } of allowed)
  if (!needed) faults.add(`${policy}: ${file ?? "the client"} needs no exemption for ${feature}`);
for (const { feature, why } of exemptions)
  if (!why) faults.add(`${policy}: the exemption of ${feature} doesn't say why`);

if (faults.size) {
  console.log([...faults].join("\n"));
  console.error("Use something older, or guard it and exempt it. See docs/browsers.md.");
  process.exitCode = 1;
}
