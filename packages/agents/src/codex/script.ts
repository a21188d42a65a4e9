// In code mode the model calls its tools from JavaScript. The script is never run: only literal arguments are read.
import { type AnyNode, parse } from "acorn";

const MAX_SCRIPT_LENGTH = 512 * 1024;
const COMPUTED = Symbol("computed");

export interface ScriptedCall {
  name: string;
  /** Undefined when the script computes it. */
  input: unknown;
}

/** A script that does not parse called nothing. */
export function scriptedCalls(script: string): ScriptedCall[] {
  if (script.length > MAX_SCRIPT_LENGTH) return [];
  try {
    const options = {
      ecmaVersion: "latest",
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
    } as const;
    return callsIn(parse(script, { ...options, allowImportExportEverywhere: true }));
  } catch {
    return [];
  }
}

function callsIn(tree: unknown): ScriptedCall[] {
  if (typeof tree !== "object" || tree === null) return [];
  return [...callAt(tree as AnyNode), ...Object.values(tree).flatMap(callsIn)];
}

function callAt(node: AnyNode): ScriptedCall[] {
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return [];
  const { object, property, computed } = node.callee;
  if (computed || object.type !== "Identifier" || object.name !== "tools" || property.type !== "Identifier") return [];
  const input = node.arguments.length === 1 ? literalOf(node.arguments[0]) : COMPUTED;
  return [{ name: property.name, input: input === COMPUTED ? undefined : input }];
}

function literalOf(node: AnyNode | null | undefined): unknown {
  if (node?.type === "Literal") return node.regex || node.bigint ? COMPUTED : node.value;
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0) return node.quasis[0]?.value.cooked;
  if (node?.type === "UnaryExpression" && node.operator === "-" && node.argument.type === "Literal") {
    return -Number(node.argument.value);
  }
  if (node?.type === "ArrayExpression") {
    const items = node.elements.map(literalOf);
    return items.includes(COMPUTED) ? COMPUTED : items;
  }
  if (node?.type !== "ObjectExpression") return COMPUTED;
  const fields = node.properties.map((field) =>
    field.type === "Property" && !field.computed
      ? [field.key.type === "Identifier" ? field.key.name : literalOf(field.key), literalOf(field.value)]
      : [COMPUTED],
  );
  return fields.flat().includes(COMPUTED) ? COMPUTED : Object.fromEntries(fields);
}
