// The newer parts of JavaScript's grammar. A browser that lacks one refuses the whole module.

import { parseRegExpLiteral, visitRegExpAST } from "@eslint-community/regexpp";
import { NodeFlags, SyntaxKind as Kind } from "typescript/ast";

const BY_KIND = new Map([
  [Kind.ClassStaticBlockDeclaration, "classes.static.initialization_blocks"],
  [Kind.ImportAttributes, "statements.import.import_attributes"],
  [Kind.PrivateIdentifier, "classes.private_class_fields"],
  [Kind.Decorator, "classes.decorators"],
  [Kind.AccessorKeyword, "classes.auto_accessors"],
]);
const FUNCTIONS = [
  Kind.ArrowFunction,
  Kind.FunctionDeclaration,
  Kind.FunctionExpression,
  Kind.MethodDeclaration,
];

/** @param {any} node @returns {boolean} */
const inFunction = ({ parent }) =>
  Boolean(parent) && (FUNCTIONS.includes(parent.kind) || inFunction(parent));

/** @param {string} literal */
function patternFeatures(literal) {
  /** @type {string[]} */
  const found = [];
  const names = new Set();
  visitRegExpAST(parseRegExpLiteral(literal), {
    onAssertionEnter({ kind }) {
      if (kind === "lookbehind") found.push("regular_expressions.lookbehind_assertion");
    },
    onModifiersEnter: () => void found.push("regular_expressions.modifier"),
    onCapturingGroupEnter({ name }) {
      if (name && names.has(name))
        found.push("regular_expressions.named_capturing_group.duplicate_named_capturing_groups");
      names.add(name);
    },
    onFlagsEnter({ unicodeSets }) {
      if (unicodeSets) found.push("builtins.RegExp.unicodeSets");
    },
  });
  return found;
}

/** @param {any} node @returns {string[]} */
function grammarOf(node) {
  switch (node.kind) {
    case Kind.RegularExpressionLiteral:
      return patternFeatures(node.text);
    case Kind.NewExpression:
    case Kind.CallExpression: {
      const [first, second] = node.arguments ?? [];
      if (node.expression.kind === Kind.ImportKeyword && second)
        return ["operators.import.options_parameter"];
      if (
        node.expression.text !== "RegExp" ||
        first?.text == null ||
        first.kind === Kind.Identifier
      )
        return [];
      const flags = second?.kind === Kind.StringLiteral ? second.text : "";
      return patternFeatures(String(new RegExp(first.text, flags)));
    }
    case Kind.AwaitExpression:
      return inFunction(node) ? [] : ["operators.await.top_level"];
    case Kind.ForOfStatement:
      return node.awaitModifier && !inFunction(node) ? ["operators.await.top_level"] : [];
    case Kind.VariableDeclarationList:
      return node.flags & NodeFlags.Using ? ["statements.using"] : [];
    case Kind.ImportClause:
      return node.phaseModifier === Kind.DeferKeyword ? ["statements.import.defer"] : [];
    case Kind.MetaProperty:
      return node.parent.name?.text === "resolve" ? ["operators.import_meta.resolve"] : [];
    default:
      return BY_KIND.has(node.kind) ? [BY_KIND.get(node.kind)] : [];
  }
}

/** @param {any} node of TypeScript's tree */
export const syntaxFeatures = (node) => grammarOf(node).map((name) => `javascript.${name}`);
