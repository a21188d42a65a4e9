// People, Notes and Activity in a real browser.
import { eventually } from "@agent-continuity/tests/eventually";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { HttpUser } from "@agent-continuity/tests/team";
import { describeWithChromium, useChromium } from "./chromium.ts";
import { confirm, follow, press, see, useTeamSite } from "./team-site.ts";

describeWithChromium("the team's views", () => {
  const visit = useChromium();

  describeWithPostgres("on a team's server", () => {
    const site = useTeamSite(visit);
    const { product, signIn, task } = site;

    test("an admin adds a person, demotes them, revokes a token and disables them", async () => {
      await task({ project: "shop" });
      const page = await signIn(site.ana, "/");
      const on = (user: string, words: string) =>
        page.getByRole("listitem", { name: user }).getByText(words).first().click();
      await follow(page, "People");
      await see(page, "ben", ".person");
      await press(page, "Add a person");
      await page.getByLabel("Name", { exact: true }).fill("Ben ");
      await confirm(page, "Add");
      await see(page, "ben is already here");
      await page.getByLabel("Name", { exact: true }).fill("chen");
      await confirm(page, "Add");
      const chen = new HttpUser(site.ana.url, (await page.getByText(/^act_/).textContent())!);
      await confirm(page, "Done");
      expect((await chen.get("/v1/whoami")).body).toMatchObject({ user: "chen", role: "writer", projects: null });

      await on("chen", "Change");
      await page.getByRole("radio", { name: "reader" }).check();
      await page.getByLabel("Every project").uncheck();
      await page.getByRole("checkbox", { name: "shop" }).check();
      await confirm(page, "Save");
      await see(page, "shop", ".person");
      expect((await chen.get("/v1/whoami")).body).toMatchObject({ role: "reader", projects: ["shop"] });

      const admin = (...args: string[]) => product.json(["admin", ...args], { env: site.ana.env });
      await admin("user-set", "chen", "--role", "writer");
      expect((await admin("user-list")).users).toContainEqual(
        expect.objectContaining({ user: "chen", role: "writer", projects: ["shop"] }),
      );

      const second = await site.ana.invite("chen", "reader");
      await page.reload();
      await on("chen", "2 tokens");
      await on("chen", "Revoke");
      await confirm(page, "Revoke");
      await eventually(async () => expect((await chen.get("/v1/whoami")).status).toBe(401));
      expect((await second.get("/v1/whoami")).status).toBe(200);
      await on("chen", "Disable");
      await confirm(page, "Disable");
      await see(page, "disabled", ".person");
      expect((await second.get("/v1/whoami")).status).toBe(401);

      await on("ana", "Disable");
      await confirm(page, "Disable");
      await see(page, /last admin's rights away, so nothing was changed\.$/);
    });

    test("a project's notes are added, reworded, confirmed and forgotten", async () => {
      await site.ben.post("/v1/notes", { project: "api", text: "Tests need Redis", by: "agent" });
      const page = await signIn(site.ana, "/notes?project=api");
      const type = (text: string) =>
        page
          .locator("textarea")
          .fill(text)
          .then(() => page.keyboard.press("Enter"));
      const notes = async () => (await site.ana.get("/v1/notes?project=api")).body.notes;
      await press(page, "Confirm");
      await press(page, "Add a note");
      await type("Keep __init__.py emty");
      await see(page, "emty", ".project-note");
      await press(page, "Edit");
      await type("Keep __init__.py empty");
      await see(page, "Keep __init__.py empty", ".project-note .verbatim");
      expect(await notes()).toMatchObject([{ proposed: false }, { text: "Keep __init__.py empty", author: "ana" }]);

      await press(page, "Forget");
      await confirm(page, "Forget");
      await eventually(async () => expect(await notes()).toMatchObject([{ text: "Tests need Redis" }]));
    });

    test("activity charts tokens and limits by day, person and agent", async () => {
      const used = (input_tokens: number, daysAgo: number) => ({
        type: "usage.reported",
        at: new Date(Date.now() - daysAgo * 86_400_000).toISOString(),
        input_tokens,
        output_tokens: 0,
        cache_read_tokens: 0,
        cache_write_tokens: 0,
      });
      const limit = { type: "run.finished", status: "partial", stop_reason: "usage_limit" };
      await task({ title: "Refunds", project: "billing" }, [used(9000, 20), used(1000, 2), used(3000, 0), limit]);
      // A command on the database starts the daemon, which does the worker's jobs.
      await product.json(["list"]);
      await eventually(async () =>
        expect((await site.ana.get("/v1/activity?since=2020-01-01T00:00:00Z")).body.unindexed_events).toBe(0),
      );

      const page = await signIn(site.ana, "/activity?project=billing", { viewport: { width: 360, height: 700 } });
      await see(page, "4K", "[aria-label='By person']");
      const [earlier, today] = await page
        .locator(".day-chart i")
        .evaluateAll((bars) => bars.map((bar) => bar.clientHeight));
      expect(today! / earlier!).toBeCloseTo(3, 0);
      expect(await page.getByRole("region", { name: "Tasks" }).textContent()).toMatch(
        /Refunds.*Claude Code.*ben.*1 limit hit/,
      );
      expect(await page.locator("main").evaluate((main) => main.scrollWidth)).toBe(360);
      expect(await page.locator(".day-chart li span:visible").count()).toBe(4);

      await page.getByLabel("Period").selectOption("30d");
      await see(page, "13K", "[aria-label='By agent']");
      await page.getByRole("button", { name: "Limits hit" }).click();
      await see(page, /^1$/, "[aria-label='By person']");
    });
  });
});
