import * as z from "zod";
import { forkSnapshot } from "./fork.ts";
import { Individual } from "./individual.ts";
import { migrateSnapshot } from "./migrate.ts";
import { defineProfile, migration, type ProfileDefinition } from "./profile.ts";
import { savedClass } from "./saved-class.ts";
import { Box, boxProfile, capture, edited, refusal } from "./testing/box.ts";

class Ant {
  trails = new Map([["home", 1]]);
  age = 0;
  badge = "queen";
}

const fields = { trails: z.map(z.string(), z.int()), age: z.int(), badge: z.string() };
const definition: ProfileDefinition<Ant> = {
  name: "ant",
  version: "1",
  sourceHash: "a",
  root: Ant,
  classes: {
    Ant: savedClass(Ant, {
      fields,
      inheritance: {
        trails: "inherit",
        age: { reset: () => 0 },
        badge: { renew: ({ name, seed }, parent) => `${name}, born at ${parent.age}: ${seed}` },
      },
    }),
  },
  isTerminal: (ant) => ant.age >= 3,
};
const profile = defineProfile(definition);

function antAged(age: number) {
  const ant = new Individual(profile, new Ant());
  for (let turn = 0; turn < age; turn++) ant.turn((state) => state.age++);
  return ant;
}

const restored = ({ bytes, sha256 }: { bytes: Uint8Array; sha256: string }, using = profile) =>
  Individual.restore(using, bytes, sha256);

describe("turns", () => {
  test("a capture in the middle of a turn is refused, and so is a second turn", () => {
    const ant = antAged(0);
    const refusals = ant.turn(() => [refusal(() => ant.capture()), refusal(() => ant.turn(() => {}))]);
    expect(refusals.map(([reason]) => reason)).toEqual(["mid_turn", "mid_turn"]);
  });

  test("a capture that waits sees the end of its turn, even when the next starts at once", async () => {
    const ant = antAged(0);
    const step = () =>
      ant.turn(async (state) => {
        await Promise.resolve();
        state.age++;
      });
    const running = step().then(step);
    const snapshot = await ant.captureAtTurnEnd();
    await running;

    expect([restored(snapshot).state.age, ant.state.age]).toEqual([1, 2]);
  });

  test("a turn that fails leaves nothing to capture until another completes", async () => {
    const ant = antAged(0);
    const failing = ant.turn(() => Promise.reject(new Error("stung")));
    const waiting = ant.captureAtTurnEnd();

    await expect(failing).rejects.toThrow("stung");
    await expect(waiting).rejects.toMatchObject({ reason: "mid_turn" });
    ant.turn((state) => state.age++);
    expect((await ant.captureAtTurnEnd()).sha256).toBe(antAged(1).capture().sha256);
  });
});

describe("a terminal snapshot", () => {
  const ended = antAged(1);
  ended.end();

  test.each([antAged(3).capture(), ended.capture()])(
    "cannot step or be forked, whatever is done to its state",
    (snapshot) => {
      const ant = restored(snapshot);
      ant.state.age = 0;

      expect(refusal(() => ant.turn(() => {}))[0]).toBe("terminal");
      expect(refusal(() => forkSnapshot(profile, snapshot, "heir"))[0]).toBe("terminal");
      expect(ant.capture().terminal).toBe(true);
    },
  );

  test("is not revived by editing its header", () => {
    const forged = edited(antAged(3).capture(), (document) => (document.terminal = false));
    expect(refusal(() => restored(forged))).toEqual(["malformed", "header.terminal"]);
  });
});

describe("a fork", () => {
  const elder = antAged(2);
  elder.turn((state) => state.trails.set("jam", 9));
  const parent = elder.capture();

  test("inherits, resets and renews each field as the contract says, and names its parent", () => {
    const child = restored(forkSnapshot(profile, parent, "heir"));

    expect(child.state).toEqual({
      trails: elder.state.trails,
      age: 0,
      badge: expect.stringMatching(/^heir, born at 2: /),
    });
    expect(child.lineage).toEqual({ name: "heir", generation: 1, parent_sha256: parent.sha256 });
    expect(forkSnapshot(profile, child.capture(), "grandheir").lineage?.generation).toBe(2);
  });

  test("is the same each time, and has another seed than its sibling", () => {
    const seedOf = (name: string) => restored(forkSnapshot(profile, parent, name)).state.badge.slice(-64);
    expect(seedOf("a")).toBe(seedOf("a"));
    expect(seedOf("a")).not.toBe(seedOf("b"));
  });

  test("needs a contract", () => {
    expect(refusal(() => forkSnapshot(boxProfile, capture(1), "heir"))).toEqual(["invalid_profile", "Box"]);
  });
});

describe("a migration", () => {
  const second = defineProfile({ ...definition, sourceHash: "b", migrations: [migration(profile, (ant) => ant)] });
  const promote = (ant: Ant) => Object.assign(ant, { badge: "empress", age: 0 });
  const third = defineProfile({ ...definition, version: "2", migrations: [migration(second, promote)] });
  const old = antAged(1).capture();

  test("never happens by itself", () => {
    expect(refusal(() => restored(old, second))[0]).toBe("migration_required");
  });

  test("follows the registered steps to a new snapshot that names its origin", () => {
    const migrated = migrateSnapshot(third, old.bytes, old.sha256);
    const ant = restored(migrated, third);

    expect(ant.state.badge).toBe("empress");
    expect(ant.origin).toEqual({ sha256: old.sha256, profile: { name: "ant", version: "1", source_hash: "a" } });
    expect(ant.capture().sha256).toBe(migrated.sha256);
  });

  test("that is not registered is refused", () => {
    const unrelated = defineProfile({ ...definition, version: "9" });
    expect(refusal(() => migrateSnapshot(unrelated, old.bytes, old.sha256))[0]).toBe("migration_required");
  });

  test("cannot revive a terminal snapshot", () => {
    const { bytes, sha256 } = antAged(3).capture();
    expect(migrateSnapshot(third, bytes, sha256).terminal).toBe(true);
  });
});

describe("a profile is refused when it could not restore exactly", () => {
  class Secretive {
    #count = 0;
    next() {
      return this.#count++;
    }
  }

  test.each<[string, () => unknown]>([
    ["Secretive", () => savedClass(Secretive, { fields: {} })],
    ["Registry", () => savedClass(class Registry extends Map {}, { fields: {} })],
    ["Box.content", () => savedClass(Box, { fields: { content: z.array(z.int().default(0)) } })],
    ["Box.content", () => savedClass(Box, { fields: { content: z.coerce.number() } })],
    ["Ant.age", () => savedClass(Ant, { fields, inheritance: { trails: "inherit", badge: "inherit" } as never })],
    ["root", () => defineProfile({ ...definition, classes: {} })],
    ["version", () => defineProfile({ ...definition, version: "" })],
  ])("at %s", (path, define) => {
    expect(refusal(define)).toEqual(["invalid_profile", path]);
  });
});
