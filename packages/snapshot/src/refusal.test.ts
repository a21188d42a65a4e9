import fc from "fast-check";
import * as z from "zod";
import { anyNumber } from "./exact-schema.ts";
import { Individual } from "./individual.ts";
import { SNAPSHOT_LIMITS } from "./nodes.ts";
import { defineProfile } from "./profile.ts";
import { SnapshotError } from "./refusal.ts";
import { savedClass } from "./saved-class.ts";
import { Box, boxProfile, capture, edited, everything, refusal, restore, sealed } from "./testing/box.ts";

class Stranger {}
class Tally extends Map {}

function withSchema(content: z.ZodType, value: unknown) {
  const classes = { Box: savedClass(Box, { fields: { content } }) };
  const profile = defineProfile({ name: "box", version: "1", sourceHash: "test", root: Box, classes });
  return { profile, capture: () => new Individual(profile, new Box(value)).capture() };
}

describe("capture refuses", () => {
  const holey = [1, 2, 3];
  Reflect.deleteProperty(holey, 1);
  const unreadable = () => {
    throw new Error("The getter ran.");
  };

  test.each<[string, unknown, string, string]>([
    ["an undeclared class", { a: [0, new Stranger()] }, "unknown_class", "$.content.a[1]"],
    ["a subclass of a declared class", new (class extends Box {})(), "unknown_class", "$.content"],
    ["a built-in that cannot be saved", new Map([["k", new WeakMap()]]), "unknown_class", "$.content.k"],
    ["an undeclared field", Object.assign(new Box(), { cache: 1 }), "unknown_field", "$.content.cache"],
    ["a missing field", Object.create(Box.prototype), "missing_field", "$.content.content"],
    ["a subclass of Map", new Tally(), "unknown_extension", "$.content"],
    ["a Buffer, whose memory may be shared with strangers", Buffer.from("a"), "unknown_extension", "$.content"],
    ["a property on an array", Object.assign([1], { note: 1 }), "unknown_extension", "$.content.note"],
    ["a property on a Map", Object.assign(new Map(), { note: 1 }), "unknown_extension", "$.content.note"],
    ["a property on a typed array", Object.assign(new Int8Array(2), { a: 1 }), "unknown_extension", "$.content.a"],
    [
      "a getter",
      Object.defineProperty({}, "a", { get: unreadable, enumerable: true }),
      "unknown_extension",
      "$.content.a",
    ],
    ["a hidden property", Object.defineProperty({}, "a", { value: 1 }), "unknown_extension", "$.content.a"],
    ["a symbol as a key", { [Symbol("s")]: 1 }, "unknown_extension", "$.content[Symbol(s)]"],
    ["a function", { "the policy": () => 1 }, "unsupported_value", '$.content["the policy"]'],
    ["a symbol", new Set([1, Symbol()]), "unsupported_value", "$.content[1]"],
    ["a proxy", new Proxy({}, {}), "unsupported_value", "$.content"],
    ["a hole in an array", holey, "unsupported_value", "$.content[1]"],
    ["a field named __proto__", JSON.parse('{"__proto__":{}}'), "forbidden_key", "$.content.__proto__"],
    ["a BigInt of too many digits", [10n ** 10_000n], "limit_exceeded", "$.content[0]"],
  ])("%s", (_, content, reason, path) => {
    expect(refusal(() => capture(content))).toEqual([reason, path]);
  });

  test("a state past the size limit", () => {
    expect(refusal(() => capture([new ArrayBuffer(SNAPSHOT_LIMITS.bytes)]))).toEqual([
      "limit_exceeded",
      "$.content[0]",
    ]);
  });

  test("a root of another class", () => {
    expect(refusal(() => new Individual(boxProfile, { content: 1 }).capture())).toEqual(["unknown_class", "$"]);
  });
});

describe("schemas hold on capture and on restore", () => {
  const point = z.object({ x: z.int() });
  const tree: z.ZodType = z.lazy(() => z.object({ next: tree.nullable() }));

  test.each<[z.ZodType, unknown, string, string]>([
    [z.array(point), [{ x: 1 }, { x: 1, y: 2 }], "unknown_field", "$.content[1].y"],
    [z.map(z.string(), point), new Map([["k", {}]]), "missing_field", "$.content.k.x"],
    [z.record(z.string(), point.readonly()), { k: { x: 0.5 } }, "invalid_field", "$.content.k.x"],
    [tree, { next: { next: null, extra: 1 } }, "unknown_field", "$.content.next.extra"],
    [z.array(z.int()).max(1), [1, 2], "invalid_field", "$.content"],
    [point.refine(({ x }) => x > 0), { x: 0 }, "invalid_field", "$.content"],
    [z.instanceof(Box), {}, "invalid_field", "$.content"],
  ])("case %#", (schema, value, reason, path) => {
    const strict = withSchema(schema, value);
    const { bytes, sha256 } = capture(value);

    expect(refusal(strict.capture)).toEqual([reason, path]);
    expect(refusal(() => Individual.restore(strict.profile, bytes, sha256))).toEqual([reason, path]);
  });

  test("a cycle passes a recursive schema, and anyNumber passes what z.number refuses", () => {
    const ring: any = {};
    ring.next = ring;
    const value = [ring, NaN, -Infinity];

    expect(withSchema(z.tuple([tree, anyNumber, anyNumber]), value).capture().sha256).toBe(capture(value).sha256);
  });

  test("plain data too deep for its recursive schema is refused, not crashed on", () => {
    let chain = null;
    for (let length = 0; length < 30_000; length++) chain = { next: chain };
    expect(refusal(withSchema(tree, chain).capture)).toEqual(["limit_exceeded", "$"]);
  });
});

describe("restore refuses", () => {
  // Node 0 is the box, 1 the object and 2 the list.
  const snapshot = capture({ list: [1, 2] });

  test.each<[string, (document: any) => unknown, string, string]>([
    ["a dangling reference", (d) => (d.values[2][2] = [9]), "dangling_reference", "$.content.list[1]"],
    ["an unknown class", (d) => (d.shapes[0].class = "Function"), "unknown_class", "$"],
    ["a class named __proto__", (d) => (d.shapes[0].class = "__proto__"), "unknown_class", "$"],
    ["a field named __proto__", (d) => (d.shapes[1].fields = ["__proto__"]), "forbidden_key", "$.content.__proto__"],
    [
      "a field that hides a method",
      (d) => (d.shapes[0].fields.push("toString"), d.values[0].push(1)),
      "unknown_field",
      "$.toString",
    ],
    ["a field without a value", (d) => d.shapes[1].fields.push("more"), "missing_field", "$.content.more"],
    ["an unknown kind of node", (d) => (d.values[2][0] = "RegExp"), "unknown_extension", "$.content.list"],
    ["an unknown kind of value", (d) => (d.values[2][1] = ["eval", "1"]), "unknown_extension", "$.content.list[0]"],
    ["an unknown extension", (d) => d.extensions.push("zip"), "unknown_extension", "header.extensions"],
    ["a later format", (d) => (d.format_version = 2), "unknown_extension", "header.format_version"],
    ["an unknown field in the header", (d) => (d.note = 1), "unknown_field", "header.note"],
    ["a header without a field", (d) => delete d.terminal, "missing_field", "header.terminal"],
    ["a node that nothing refers to", (d) => d.values.push(["Array"]), "malformed", "values[3]"],
    ["another profile", (d) => (d.profile.name = "crate"), "unsupported_profile", "header.profile.name"],
    ["another version", (d) => (d.profile.version = "2"), "migration_required", "header.profile.version"],
    ["another fingerprint", (d) => (d.profile.source_hash = "x"), "migration_required", "header.profile.source_hash"],
  ])("%s", (_, edit, reason, path) => {
    expect(refusal(() => restore(edited(snapshot, edit)))).toEqual([reason, path]);
  });

  test("bytes without their hash", () => {
    for (const sha256 of [capture(1).sha256, "", undefined as never]) {
      expect(refusal(() => restore({ bytes: snapshot.bytes, sha256 }))[0]).toBe("hash_mismatch");
    }
  });

  test("input past the limits", () => {
    const oversized = { bytes: new Uint8Array(SNAPSHOT_LIMITS.bytes + 1), sha256: "" };
    expect(refusal(() => restore(oversized))[0]).toBe("limit_exceeded");
    expect(refusal(() => restore(sealed("[".repeat(30_000_000))))[0]).toBe("limit_exceeded");
  });

  test("nesting that is too small to be a danger, as malformed", () => {
    const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
    const forged = sealed(Buffer.from(snapshot.bytes).toString().replace('"Array",1', `"Array",${deep}`));
    expect(refusal(() => restore(forged))).toEqual(["malformed", "$.content.list[0]"]);
  });

  test("without quoting the state", () => {
    expect(() => restore(sealed('{"private words'))).toThrow(/^The snapshot is not JSON \(at \$\)\.$/);
  });
});

describe("a mutated snapshot", () => {
  const snapshot = capture(everything());

  /** With its hash forged too it may still be a sound snapshot, of another state. It must never be anything else. */
  function expectRefusedOrSound(forged: { bytes: Uint8Array; sha256: string }): void {
    let content;
    try {
      content = restore(forged);
    } catch (error) {
      if (error instanceof SnapshotError) return;
      throw error;
    }
    const again = capture(content);
    expect(capture(restore(again)).sha256).toBe(again.sha256);
  }

  test("with a byte changed or its end cut off is refused by its hash, and never crashes the reader", () => {
    const mutation = fc.property(fc.nat(snapshot.bytes.length - 1), fc.integer({ min: 1, max: 255 }), (at, flip) => {
      const bytes = Buffer.from(snapshot.bytes);
      bytes[at]! ^= flip;

      expect(refusal(() => restore({ bytes, sha256: snapshot.sha256 }))[0]).toBe("hash_mismatch");
      expect(refusal(() => restore(sealed(snapshot.bytes.subarray(0, at))))[0]).toBe("malformed");
      expectRefusedOrSound(sealed(bytes));
    });
    fc.assert(mutation, { seed: 2, numRuns: 500 });
  });

  test("with parts of its structure replaced never crashes the reader or touches a prototype", () => {
    const words = [
      "__proto__",
      "constructor",
      "Array",
      "Map",
      "Set",
      "Date",
      "DataView",
      "ArrayBuffer",
      "bigint",
      "Box",
    ];
    const scalar = fc.oneof(fc.constantFrom(...words, null, 2 ** 53, -1, 0.5), fc.nat(25));
    const replacement = fc.oneof(scalar, fc.array(scalar, { maxLength: 4 }), fc.jsonValue({ maxDepth: 1 }));
    const change = fc.tuple(fc.nat(), fc.constantFrom(0, 1), fc.option(replacement, { nil: undefined }));
    const prototypeKeys = Reflect.ownKeys(Object.prototype);

    const mutation = fc.property(fc.array(change, { minLength: 1, maxLength: 3 }), (changes) => {
      const forged = edited(snapshot, ({ shapes, values }) => {
        const lists = [values, ...values, shapes, ...shapes.map((shape: any) => shape.fields)];
        for (const [place, removed, value] of structuredClone(changes)) {
          const list = lists[place % lists.length];
          list.splice((place >> 8) % (list.length + 1), removed, ...(value === undefined ? [] : [value]));
        }
      });
      expectRefusedOrSound(forged);
    });
    fc.assert(mutation, { seed: 3, numRuns: 3000, unbiased: true });
    expect(Reflect.ownKeys(Object.prototype)).toEqual(prototypeKeys);
  });
});
