// Made-up source files whose every line remembers who wrote it. About half of the lines are common ones.
import { existsSync, utimesSync } from "node:fs";
import type { Clone } from "@agent-continuity/workspace/testing/clones";
import type { Dice } from "../faults/dice.ts";

export interface Line {
  text: string;
  /** The tool call that wrote it, or null for a person. */
  by: { session_id: string; position: number; how: string } | null;
}

/** A function, from its first line to the empty one after its `}`. */
export type Block = Line[];

/** `head` and `tail` are the part of the file that is being worked on in another clone. */
export interface File {
  path: string;
  head: Line[];
  blocks: Block[];
  tail: Line[];
}

const NOUNS = [
  "cart",
  "order",
  "price",
  "stock",
  "coupon",
  "invoice",
  "basket",
  "refund",
  "parcel",
  "tax",
  "user",
  "rate",
];
const VERBS = ["load", "save", "round", "check", "merge", "apply", "find", "send"];
const COMMON = [
  ["  if (!item) {", "    return null;", "  }"],
  ["  for (const item of items) {", "    total += item.price;", "  }"],
  ["  try {", "    await flush();", "  } catch (error) {", "    throw error;", "  }"],
  ["  let total = 0;"],
  ["  return total;"],
  [""],
];

export function identifier(dice: Dice): string {
  const noun = dice.pick(NOUNS);
  return `${dice.pick(VERBS)}${noun[0]!.toUpperCase()}${noun.slice(1)}`;
}

export function statement(dice: Dice): string[] {
  const call = `${identifier(dice)}(${dice.pick(NOUNS)}, ${dice.between(1, 99)})`;
  if (dice.chance(35)) return dice.pick(COMMON);
  return dice.chance(25)
    ? [`  if (${dice.pick(NOUNS)}) {`, `    ${call};`, "  }"]
    : [`  const ${dice.pick(NOUNS)} = ${call};`];
}

export function functionText(dice: Dice): string[] {
  const body = Array.from({ length: dice.between(2, 5) }, () => statement(dice)).flat();
  return [`export function ${identifier(dice)}(${dice.pick(NOUNS)}) {`, ...body, "}", ""];
}

export function written(texts: string[], by: Line["by"]): Line[] {
  return texts.map((text) => ({ text, by }));
}

export function linesOf({ head, blocks, tail }: File): Line[] {
  return [...head, ...blocks.flat(), ...tail];
}

export function textOf(lines: Line[]): string {
  return lines.map(({ text }) => `${text}\n`).join("");
}

/** One clone, and the files that are edited in it. */
export class Workbench {
  readonly clone: Clone;
  readonly dice: Dice;
  readonly files: File[];
  /** The history's own clock, which moves on each time that it is read. */
  readonly now: () => string;
  #names = 0;

  constructor(clone: Clone, dice: Dice, now: () => string, files: File[]) {
    this.now = now;
    this.clone = clone;
    this.dice = dice;
    this.files = files;
  }

  save(...files: File[]): void {
    for (const file of files) {
      const text = textOf(linesOf(file));
      if (existsSync(this.clone.path(file.path)) && this.clone.read(file.path) === text) continue;
      this.clone.write({ [file.path]: text });
      this.touch(file);
    }
  }

  touch({ path }: File): void {
    const time = new Date(this.now());
    utimesSync(this.clone.path(path), time, time);
  }

  newPath(): string {
    return `src/${this.dice.id("m").slice(0, 6)}${this.#names++}/${this.dice.pick(["index", ...NOUNS.slice(0, 2)])}.js`;
  }

  addFile(blocks: Block[]): File {
    const file = { path: this.newPath(), head: [], blocks, tail: [] };
    this.files.push(file);
    return file;
  }

  /** Puts lines between two statements of some function. */
  insertStatement(file: File, lines: Line[]): void {
    const block = this.dice.pick(file.blocks);
    const gaps = [...block.keys()].filter((index) => index > 0 && /^(?: {2}[a-z]|\}$)/.test(block[index]!.text));
    block.splice(gaps.length > 0 ? this.dice.pick(gaps) : 1, 0, ...lines);
  }

  insertFunction(file: File, block: Block): void {
    file.blocks.splice(this.dice.between(0, file.blocks.length), 0, block);
  }

  /** Takes out a line that holds a call, and puts what `change` gives in its place. */
  changeCall(file: File, change: (text: string) => Line[]): void {
    const calls = file.blocks.flatMap((block) =>
      block.filter(({ text }) => /\d\);/.test(text)).map((line) => ({ block, line })),
    );
    if (calls.length === 0) return;
    const { block, line } = this.dice.pick(calls);
    block.splice(block.indexOf(line), 1, ...change(line.text));
  }

  withOtherNumber(text: string): string {
    return text.replace(/\d+(?=\))/, (number) => String(Number(number) + this.dice.between(1, 50)));
  }
}
