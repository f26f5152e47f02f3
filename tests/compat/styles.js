// Finds what a style sheet uses that one of the browsers lacks.

import { find, findAll, parse, walk } from "css-tree";
import { entry, isKnown, lacking } from "./support.js";

/** @import { Browsers, Use } from "./support.js" */

const PREFIX = /^-(webkit|moz)-/;
// MDN files each function under the type that it gives.
const FUNCTION_HOMES = [
  "css.types.color",
  "css.types.gradient",
  "css.types.image",
  "css.types.basic-shape",
  "css.types.easing-function",
  "css.types.filter-function",
  "css.types.transform-function",
  "css.types",
];
/** @type {[RegExp, string][]} */
const UNIT_FAMILIES = [
  [/^cq/, "container_query_length_units"],
  [/^dv/, "viewport_percentage_units_dynamic"],
  [/^lv/, "viewport_percentage_units_large"],
  [/^sv/, "viewport_percentage_units_small"],
];

/** @param {any} node @param {string} type */
const all = (node, type) => (node ? findAll(node, (each) => each.type === type) : []);
/** @param {any} node @param {string} word */
const says = (node, word) =>
  node.children.some((/** @type {any} */ each) => each.type === "Identifier" && each.name === word);

/** @param {any} call */
function functionFeatures(call) {
  const name = call.name.toLowerCase();
  const feature = FUNCTION_HOMES.flatMap((home) => [
    `${home}.${name}`,
    `${home}.${name}-function`,
  ]).find(isKnown);
  if (!feature) return [];
  return [
    feature,
    says(call, "from") && `${feature}.relative_syntax`,
    says(call, "in") && `${feature}.interpolation_color_space`,
  ];
}

/** A shorthand takes the keywords of its parts. @param {string} property @param {string} word */
function keywordFeature(property, word) {
  const parts = Object.keys(entry("css.properties")).filter((name) =>
    property.startsWith("place-")
      ? name === property.replace("place", "align")
      : name.startsWith(`${property}-`),
  );
  const homes = [`css.properties.${property}`, "css.types.global_keywords"];
  if (isKnown(`${homes[0]}.${word}`) || !parts.length)
    return homes.map((home) => `${home}.${word}`).find(isKnown);
  const inParts = parts.map((part) => `css.properties.${part}.${word}`).filter(isKnown);
  // A word that is as common as `none` may be meant for any of them.
  return inParts.length === 1 && !/^(none|auto|normal|currentcolor)$/i.test(word)
    ? inParts[0]
    : `${homes[1]}.${word}`;
}

/** @param {any} declaration @returns {string[]} */
function valueFeatures({ property, value }) {
  const sizes = all(value, "Dimension");
  const words = value.children
    ?.toArray()
    .filter((/** @type {any} */ each) => each.type === "Identifier");
  return [
    ...all(value, "Function").flatMap(functionFeatures),
    ...sizes.map(({ unit }) => {
      const family = UNIT_FAMILIES.find(([pattern]) => pattern.test(unit));
      return `css.types.length.${family?.[1] ?? unit}`;
    }),
    ...(words ?? []).map((/** @type {any} */ { name }) => keywordFeature(property, name)),
    property === "text-decoration" &&
      sizes.length > 0 &&
      "css.properties.text-decoration.includes_thickness",
  ].filter((feature) => feature && isKnown(feature));
}

/** @param {any} selectors @returns {string[]} */
function selectorFeatures(selectors) {
  const pseudos = [
    ...all(selectors, "PseudoClassSelector"),
    ...all(selectors, "PseudoElementSelector"),
  ];
  return pseudos.flatMap(({ name, children }) => [
    `css.selectors.${name}`,
    ...(children?.first?.selector ? [`css.selectors.${name}.of_syntax`] : []),
  ]);
}

/** @param {any} atRule @returns {string[]} */
function atRuleFeatures({ name, prelude }) {
  const feature = `css.at-rules.${name}`;
  const found = [feature];
  if (!prelude) return found;
  const [plain, ranges] = [all(prelude, "Feature"), all(prelude, "FeatureRange")];
  if (name === "media") {
    found.push(...plain.map((test) => `${feature}.${test.name.replace(/^(min|max)-/, "")}`));
    if (ranges.length) found.push(`${feature}.range_syntax`);
    if (all(prelude, "Condition").some((condition) => says(condition, "or")))
      found.push(`${feature}.or_syntax`);
  }
  if (name === "container" && find(prelude, (node) => (node.feature ?? node.function) === "style"))
    found.push(`${feature}.style_queries_for_custom_properties`);
  for (const test of [...plain, ...ranges]) {
    const ofRatio = find(test, (node) => /aspect-ratio$/.test(node.name ?? ""));
    if (ofRatio && !all(test, "Ratio").some(({ right }) => right))
      found.push("css.types.ratio.number_value");
  }
  return found;
}

/** What a browser must have, if it has gone into this `@supports`. @param {any} prelude */
function testedFeatures(prelude) {
  if (all(prelude, "Condition").some((each) => says(each, "not") || says(each, "or"))) return [];
  return [
    ...selectorFeatures(prelude),
    ...all(prelude, "Declaration").flatMap((declaration) => [
      `css.properties.${declaration.property}`,
      ...valueFeatures(declaration),
    ]),
  ];
}

/** @param {string} source @param {Browsers} browsers @returns {Use[]} */
export function styleFaults(source, browsers) {
  /** @type {Use[]} */
  const uses = [];
  const sheet = parse(source, {
    positions: true,
    parseCustomProperty: true,
    onParseError: ({ line, message }) =>
      uses.push({ feature: "css", line, lacking: [`it is nested, or can't be read: ${message}`] }),
  });
  /** The features that each enclosing `@supports` has tested. @type {string[][]} */
  const tested = [];

  /** @param {any} node @param {string[]} features @param {string[]} [prefixes] */
  function note(node, features, prefixes) {
    for (const feature of new Set(features)) {
      if (tested.flat().includes(feature)) continue;
      uses.push({
        feature,
        line: node.loc.start.line,
        lacking: lacking(feature, browsers, prefixes),
      });
    }
  }

  /** @param {any} declaration @param {any[]} block its neighbours @param {string} [atRule] */
  function noteDeclaration(declaration, block, atRule) {
    const { property, value } = declaration;
    const names = block.map((each) => each.property);
    if (PREFIX.test(property) && names.includes(property.replace(PREFIX, ""))) return;
    const prefixes = ["-webkit-", "-moz-"].filter((prefix) => names.includes(prefix + property));
    const custom = property.startsWith("--");
    const home = atRule === "font-face" ? "css.at-rules.font-face" : "css.properties";
    if (!custom) note(declaration, [`${home}.${property}`], prefixes);
    // A browser drops a value that it can't parse, and keeps an earlier one. It doesn't parse a
    // custom property, or a value with var() in it, until the earlier one is lost.
    const parsedLate = custom || all(value, "Function").some(({ name }) => name === "var");
    const hasFallback = names.indexOf(property) < block.indexOf(declaration);
    if (parsedLate || !hasFallback) note(declaration, valueFeatures(declaration), prefixes);
  }

  walk(sheet, {
    enter(node) {
      const isNested = this.rule && ["Rule", "Atrule"].includes(node.type);
      if (isNested) note(node, ["css.selectors.nesting"]);
      if (node.type === "Rule") note(node, selectorFeatures(node.prelude));
      if (node.type === "Atrule") {
        note(node, atRuleFeatures(node));
        tested.push(node.name === "supports" ? testedFeatures(node.prelude) : []);
      }
      if (node.type === "Declaration" && !this.atrulePrelude)
        noteDeclaration(node, this.block.children.toArray(), this.atrule?.name);
    },
    leave(node) {
      if (node.type === "Atrule") tested.pop();
    },
  });
  return uses.filter((use) => use.lacking.length);
}
