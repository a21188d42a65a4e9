import { readFileSync } from "node:fs";
import fc from "fast-check";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { Box, capture, everything, restore } from "./testing/box.ts";

const FORMAT_1 = {
  bytes: readFileSync(new URL("testing/format-1.snapshot", import.meta.url)),
  sha256: "61fb8963dec6012aa9875e742ba49054a96140a9af1538f9dd1429d3a027df63",
};

/** Each object that can be reached, with its parts, where an object among the parts is given by its number. */
function survey(root: object) {
  const objects = [root];
  const numbered = (part: unknown) => {
    if (typeof part !== "object" || part === null) return part;
    if (!objects.includes(part)) objects.push(part);
    return { object: objects.indexOf(part) };
  };
  const structure = [];
  for (const object of objects) structure.push([object.constructor?.name, ...partsOf(object).map(numbered)]);
  return { objects, structure };
}

function expectSameGraph(original: object, copy: object): void {
  const [ours, theirs] = [survey(original), survey(copy)];
  expect(theirs.structure).toEqual(ours.structure);
  expect(theirs.objects.some((object) => ours.objects.includes(object))).toBe(false);
}

function partsOf(object: any): unknown[] {
  if (object instanceof Map) return [...object].flat();
  if (object instanceof Set || Array.isArray(object)) return [...object];
  if (object instanceof Date) return [object.getTime()];
  if (ArrayBuffer.isView(object)) return [object.buffer, object.byteOffset, object.byteLength];
  if (object.constructor?.name === "ArrayBuffer") return [Buffer.from(object).toString("hex")];
  const keys = Object.keys(object).sort();
  return [Object.getPrototypeOf(object) === null, ...keys.flatMap((key) => [key, object[key]])];
}

const text = fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)) });
const leaf = fc.oneof(
  fc.constantFrom(null, undefined, true, -0, NaN, Infinity, -Infinity),
  fc.double(),
  fc.bigInt(),
  text,
  fc.date(),
  fc.float64Array(),
  fc.int16Array(),
  fc.bigUint64Array(),
);
const part = fc.oneof(fc.record({ leaf }), fc.record({ link: fc.nat() }));
const key = fc.oneof(text, fc.constantFrom("10", "2", "constructor", "toJSON", "a"));
const plan = fc.array(fc.tuple(fc.nat(5), fc.array(fc.tuple(key, part, part), { maxLength: 5 })), { minLength: 1 });

const graph = plan.map((nodes) => {
  const objects: any[] = nodes.map(([kind]) => [[], new Map(), new Set(), new Box(), {}, Object.create(null)][kind]);
  const resolve = (from: any) => ("link" in from ? objects[from.link % objects.length] : from.leaf);
  for (const [index, object] of objects.entries()) {
    for (const [name, first, second] of nodes[index]![1]) {
      if (Array.isArray(object)) object.push(resolve(first));
      else if (object instanceof Map) object.set(resolve(first), resolve(second));
      else if (object instanceof Set) object.add(resolve(first));
      else object[object instanceof Box ? "content" : name] = resolve(first);
    }
  }
  return objects;
});

test("a random graph comes back the same, in canonical JSON, and captures to the same bytes again", () => {
  const roundTrips = fc.property(graph, (original) => {
    const snapshot = capture(original);
    const copy = restore(snapshot);
    const json = Buffer.from(snapshot.bytes).toString();

    expectSameGraph(original, copy);
    expect(capture(copy).sha256).toBe(snapshot.sha256);
    expect(canonicalJson(JSON.parse(json))).toBe(json);
  });
  fc.assert(roundTrips, { seed: 1, numRuns: 150 });
});

test("a snapshot of format 1 always opens, and the same state still gives its bytes", () => {
  expectSameGraph(everything(), restore(FORMAT_1));
  expect(capture(everything()).sha256).toBe(FORMAT_1.sha256);
});

test("two restored copies share nothing", () => {
  const snapshot = capture(everything());
  expectSameGraph(restore(snapshot), restore(snapshot));
});

test("the order in which fields were set does not change the bytes, and the order of a Map or Set does", () => {
  const hash = (content: unknown) => capture(content).sha256;

  expect(
    hash([
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ]),
  ).toBe(
    hash([
      { b: 2, a: 1 },
      { b: 2, a: 1 },
    ]),
  );
  expect(hash(new Set([1, 2]))).not.toBe(hash(new Set([2, 1])));
  expect(hash(new Map(Object.entries({ a: 1, b: 2 })))).not.toBe(hash(new Map(Object.entries({ b: 2, a: 1 }))));
});

test("a chain of 50,000 objects needs no stack", () => {
  let chain = new Box();
  for (let length = 1; length < 50_000; length++) chain = new Box(chain);

  let length = 0;
  for (let link = restore(capture(chain)); link; link = link.content) length++;
  expect(length).toBe(50_000);
});

test("capture only reads: a frozen state is captured", () => {
  const state = Object.freeze({ list: Object.freeze([1]), toJSON: "plain data" });
  expect(restore(capture(state))).toEqual({ list: [1], toJSON: "plain data" });
});
