// Finds what the scripts use that one of the browsers lacks. TypeScript says what each name means,
// so `list.union` is told from `set.union`.

import { isTypeNode, SyntaxKind as Kind } from "typescript/ast";
import { API } from "typescript/sync";
import { isKnown, lacking } from "./support.js";
import { syntaxFeatures } from "./syntax.js";

/** @import { Browsers, Use } from "./support.js" */

// The newest libraries, so that a name that is too new is still recognised.
const OPTIONS = {
  allowJs: true,
  checkJs: true,
  strict: true,
  noEmit: true,
  lib: ["lib.esnext.d.ts", "lib.dom.d.ts"],
  types: [],
};
const HOMES = ["api", "javascript.builtins", "javascript.builtins.Intl"];
/** TypeScript's names for what MDN calls something else. @type {[RegExp, string][]} */
const RENAMED = [
  [/^Readonly|Constructor$/g, ""],
  [/^IteratorObject$/, "Iterator"],
  [/^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/, "TypedArray"],
  [/^Console$/, "console"],
];
const EVENT_TARGETS = ["Element", "HTMLElement", "Document", "Window"];

/** @param {string[]} features */
const firstKnown = (features) => features.filter(isKnown).slice(0, 1);

/** @param {string} type @param {string} name @param {boolean} isStatic */
function memberPaths(type, name, isStatic) {
  const renamed = RENAMED.reduce((text, [from, to]) => text.replace(from, to), type);
  const keys = [isStatic && `${name}_static`, name, `${name.replace(/^on/, "")}_event`];
  return [type, renamed].flatMap((owner) =>
    HOMES.flatMap((home) => keys.filter(Boolean).map((key) => `${home}.${owner}.${key}`)),
  );
}

/** @param {string} name */
const globalFeature = (name) =>
  firstKnown([`javascript.builtins.${name}`, `api.${name}`, `api.Window.${name}`]);

/** @param {string} type such as `click` */
const eventFeature = (type) =>
  firstKnown(EVENT_TARGETS.map((target) => `api.${target}.${type}_event`));

/** @param {any} node @returns {string[]} */
const keysOf = (node) =>
  node?.kind === Kind.ObjectLiteralExpression
    ? node.properties.map((/** @type {any} */ each) => each.name?.text).filter(Boolean)
    : [];

/** The element and attributes of a call of the client's `h`. @param {any} call */
function markupFeatures({ expression, arguments: [tag, attributes] = [] }) {
  if (expression.text !== "h" || tag?.kind !== Kind.StringLiteral) return [];
  const element = `html.elements.${tag.text}`;
  return [
    element,
    ...keysOf(attributes).flatMap((name) =>
      name.startsWith("on")
        ? eventFeature(name.slice(2))
        : firstKnown([`${element}.${name}`, `html.global_attributes.${name}`]),
    ),
  ];
}

/** @param {any} program @returns {(node: any) => string[]} */
function featureFinder(program) {
  const { checker } = program.getProject();
  /** @param {any} symbol */
  const isBuiltIn = (symbol) =>
    symbol.declarations.some((/** @type {any} */ { path }) => /\/lib\.[\w.]+\.d\.ts$/.test(path));

  /** The names of a type and of all that it extends. @param {any} type @returns {string[]} */
  function lineage(type) {
    if (type.isUnionType() || type.isIntersectionType()) return type.getTypes().flatMap(lineage);
    const symbol = checker.getApparentType(type).getSymbol();
    if (!symbol) return [];
    const declared = checker.getDeclaredTypeOfSymbol(symbol);
    const bases = declared.isClassOrInterface() ? checker.getBaseTypes(declared) : [];
    return [symbol.name, ...bases.flatMap(lineage)];
  }

  /** @param {any} holder the expression, or the pattern that takes it apart @param {string} name */
  function memberFeature(holder, name) {
    const type = checker.getNonNullableType(checker.getTypeAtLocation(holder));
    const symbol = checker.getPropertyOfType(checker.getApparentType(type), name);
    if (symbol && !isBuiltIn(symbol)) return [];
    // With no type to go by, a name counts if it is that of a global, such as `navigator`.
    const written = bare(holder).name?.text ?? bare(holder).text ?? "";
    if (["window", "self", "globalThis"].includes(written)) return globalFeature(name);
    const isStatic = /^[A-Z]/.test(written);
    // A mixin, such as ParentNode, has no entry of its own, so the holder's type is tried too.
    const owners = symbol
      ? [isStatic && written, symbol.getParent()?.name, ...lineage(type)]
      : [
          ...lineage(type),
          isStatic ? written : { navigator: "Navigator", document: "Document" }[written],
        ];
    return firstKnown(
      owners.filter(Boolean).flatMap((owner) => memberPaths(owner, name, isStatic)),
    );
  }

  /** @param {any} node @returns {any} */
  const bare = (node) =>
    [Kind.ParenthesizedExpression, Kind.AsExpression].includes(node.kind)
      ? bare(node.expression)
      : node;

  /** @param {any} node @returns {string[]} */
  function nameFeature(node) {
    if (node.kind === Kind.PropertyAccessExpression)
      return memberFeature(node.expression, node.name.text);
    if (node.kind !== Kind.Identifier || node.parent.name === node) return [];
    if (node.parent.propertyName === node) return [];
    const feature = globalFeature(node.text);
    const symbol = feature.length && checker.getSymbolAtLocation(node);
    return symbol && symbol.declarations.length && !isBuiltIn(symbol) ? [] : feature;
  }

  /** A call's constructor, its options, and the event that it listens for. @param {any} call */
  function callFeatures(call) {
    const [first] = call.arguments ?? [];
    let [callee] = nameFeature(call.expression);
    if (!callee) return markupFeatures(call);
    if (call.kind === Kind.NewExpression) callee += `.${callee.split(".").at(-1)}`;
    const listens = callee.endsWith(".addEventListener") && first?.kind === Kind.StringLiteral;
    const options = [...(call.arguments ?? [])].flatMap(keysOf);
    return [
      ...firstKnown([callee]),
      ...(listens ? eventFeature(first.text) : []),
      ...options.flatMap((key) =>
        firstKnown(
          ["", ".options_parameter"].map((under) => `${callee}${under}.options_${key}_parameter`),
        ),
      ),
    ];
  }

  return (node) => {
    switch (node.kind) {
      case Kind.CallExpression:
      case Kind.NewExpression:
        return callFeatures(node);
      case Kind.ElementAccessExpression:
        return node.argumentExpression.kind === Kind.StringLiteral
          ? memberFeature(node.expression, node.argumentExpression.text)
          : [];
      case Kind.ObjectBindingPattern:
        return node.elements.flatMap((/** @type {any} */ { propertyName, name }) =>
          memberFeature(node.parent.initializer ?? node, (propertyName ?? name).text ?? ""),
        );
      default:
        return nameFeature(node);
    }
  };
}

/**
 * @param {string[]} paths @param {string[]} declarations `.d.ts` files that their types need
 * @param {Browsers} browsers @returns {Map<string, Use[]>} by path
 */
export function scriptFaults(paths, declarations, browsers) {
  const api = new API();
  try {
    const createPrograms = [{ rootFiles: [...paths, ...declarations], compilerOptions: OPTIONS }];
    const [program] = api.createSnapshot({ createPrograms }).operation.createdPrograms;
    const featuresOf = featureFinder(program);
    return new Map(
      paths.map((path) => {
        const file = program.getSourceFile(path);
        /** @type {Use[]} */
        const uses = [];
        /** @param {any} node */
        function visit(node) {
          // The tree holds the types that comments give.
          if (isTypeNode(node) && node.kind !== Kind.ExpressionWithTypeArguments) return;
          for (const feature of [...syntaxFeatures(node), ...featuresOf(node)]) {
            const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
            uses.push({ feature, line, lacking: lacking(feature, browsers) });
          }
          node.forEachChild(visit);
        }
        visit(file);
        return [path, uses.filter((use) => use.lacking.length)];
      }),
    );
  } finally {
    api.close();
  }
}
