import { describeStore, startTask, type User } from "../testing/test-store.ts";
import { authenticate } from "./authenticate.ts";
import { localCaller } from "./users.ts";

describeStore((t) => {
  let admin: User;
  beforeAll(async () => void (admin = await t.user("boss", { role: "admin" })));
  const tokenFor = async (user: string, role: "reader" | "writer" | "admin", projects?: string[]) =>
    (await admin.createToken({ user, role, projects })).token;
  const rightsOf = (...tokens: string[]) =>
    Promise.all(
      tokens.map((token) =>
        authenticate(t.store, token).then(
          ({ role, projects }) => `${role} ${projects?.join() ?? "all"}`,
          () => "revoked",
        ),
      ),
    );

  test("a demotion covers every token, and a promotion spares one that was made weaker", async () => {
    const tokens = [
      await tokenFor("ben", "writer"),
      await tokenFor("ben", "writer", ["shop"]),
      await tokenFor("ben", "reader", ["shop", "api"]),
      await tokenFor("ben", "reader", ["api"]),
    ];
    await admin.setUser({ user: "ben", role: "admin" });
    expect(await rightsOf(...tokens)).toEqual(["admin all", "writer shop", "reader shop,api", "reader api"]);

    const ben = await admin.setUser({ user: "ben", role: "reader", projects: ["shop", "web"] });
    expect(await rightsOf(...tokens)).toEqual(["reader shop,web", "reader shop", "reader shop", "revoked"]);
    expect(ben).toMatchObject({ role: "reader", projects: ["shop", "web"], disabled: false, tokens: { length: 3 } });
    await admin.setUser({ user: "ben", projects: null });
    expect(await rightsOf(...tokens)).toEqual(["reader all", "reader shop", "reader shop", "revoked"]);
  });

  test("the last admin is not demoted or limited, and only an admin for every project looks after people", async () => {
    await expect(admin.setUser({ user: "boss", role: "writer" })).rejects.toThrow("last admin");
    await expect(admin.setUser({ user: "boss", projects: ["shop"] })).rejects.toThrow("last admin");
    const lead = await t.user("lead", { role: "admin", projects: ["shop"] });
    await expect(lead.setUser({ user: "lead", projects: null })).rejects.toMatchObject({ code: "denied" });
    await expect(lead.listUsers({})).rejects.toMatchObject({ code: "denied" });
  });

  test("a name that only looks different makes no further person, even in a race", async () => {
    await tokenFor("zoë lee", "writer");
    for (const user of ["Zoë Lee", "zoë lee ", "zoë  lee", "zoe\u0308 lee", "zoë\u00a0lee\u200b"]) {
      await expect(tokenFor(user, "admin")).rejects.toThrow('"zoë lee"');
      await expect(admin.setUser({ user, role: "admin" })).rejects.toThrow('"zoë lee"');
    }
    await expect(tokenFor("  ", "reader")).rejects.toMatchObject({ code: "invalid_input" });
    expect((await admin.createToken({ user: " eve ", role: "reader" })).user).toBe("eve");

    const outcomes = await Promise.allSettled(["Kim", "kim", "KIM"].map((user) => tokenFor(user, "reader")));
    expect(outcomes.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  });

  test("the list has the disabled and those who only own sessions, but not the machine's own account", async () => {
    await localCaller(t.store, "Ana");
    await tokenFor("ana", "writer");
    await admin.disableUser({ user: "ana" });
    await startTask(await t.user("restored", { direct: true }));

    const { users } = await admin.listUsers({});
    expect(users.filter(({ user }) => /^(?:ana|restored)$/i.test(user))).toEqual(
      ["ana", "restored"].map((user) => ({ user, disabled: true, role: null, projects: [], tokens: [] })),
    );
    await expect(admin.setUser({ user: "ana", role: "reader" })).rejects.toThrow("no token");
  });
});
