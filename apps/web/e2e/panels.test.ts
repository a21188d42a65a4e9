// A session's panels in a real browser: judging a handoff, correcting the record, and what is offered to whom.
import { eventually } from "@agent-continuity/tests/eventually";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { chmodSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { describeWithChromium, useChromium } from "./chromium.ts";
import { confirm, follow, press, reply, see, useTeamSite } from "./team-site.ts";

const request = (text: string) => ({ type: "message.user", text });
const call = (call_id: string, intent: object, result: object = {}) => [
  { type: "tool.called", call_id, name: "tool", input: {}, intent },
  { type: "tool.returned", call_id, output: "", ...result },
];
const shell = (command: string, output: string, exit_code: number) =>
  call(command, { kind: "shell", command }, { output, exit_code });
const edit = (path: string) => call(path, { kind: "edit", paths: [path] });
const part = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const expectFocusOn = (control: Locator) => control.and(control.page().locator(":focus")).waitFor();
const offered = (page: Page) => page.locator("main .button").allTextContents();

describeWithChromium("a session's panels", () => {
  const visit = useChromium();
  const { team } = useClones();

  describeWithPostgres("on a team's server", () => {
    const site = useTeamSite(visit);
    const { product, signIn, task } = site;

    test("a colleague reviews the work of a handoff and declines it, and its sender dismisses it", async () => {
      const { alice: clone } = team({ "cart.js": "one\ntwo\n" });
      const asBen = (...args: string[]) => product.json(args, { env: site.ben.env, cwd: clone.root });
      const { session_id } = await asBen("create", "--title", "Cents");
      clone.commit("Count in cents", { "cart.js": "one\n<b>2</b>\n" });
      await asBen("handoff", session_id);
      clone.write({ "pkg/__init__.py": "cents = 1\n", ".env": "PASSWORD=correct-horse-9\n" });
      await asBen("handoff", session_id, "--to", "ana", "--note", "See pkg/__init__.py and *this*");

      const page = await signIn(site.ana, `/sessions/${session_id}`);
      for (const place of [".panel", ".timeline"]) await see(page, "See pkg/__init__.py and *this*", place);
      await page.locator(".paths").getByRole("link", { name: "cart.js" }).click();
      await see(page, "2 changed files, 1 uncommitted");
      expect(await part(page, "Files").locator(".hunk :is(ins, del)").allTextContents()).toEqual([
        "two\n",
        "<b>2</b>\n",
        "cents = 1\n",
      ]);
      expect(await part(page, "Left out").textContent()).toMatch(/\.env.*credential/);
      await page.getByText("Count in cents").click();
      await see(page, "<b>2</b>", ".commit .hunk");
      await part(page, "States").getByRole("link").last().click();
      await see(page, "This is an earlier state");
      await see(page, "1 changed file,");

      await page.getByRole("button", { name: "Accept" }).dblclick({ delay: 100 });
      await see(page, "Accepted by you", ".session-heading");
      await expectFocusOn(page.getByRole("link", { name: "Continue it" }));
      await follow(page, "Continue it");
      await see(page, "--apply", ".panel .command");
      await follow(page, "Review handoff");
      await press(page, "Decline");
      await page.getByLabel("Reason").fill("On holiday");
      await confirm(page, "Decline");
      await see(page, "Declined by you, and back with ben");

      const bens = await signIn(site.ben, `/sessions/${session_id}?panel=work`);
      await see(bens, "On holiday", ".handoff");
      await press(bens, "Dismiss");
      await confirm(bens, "Dismiss");
      await see(bens, "ben dismissed the handoff");
      expect((await site.ben.get(`/v1/sessions/${session_id}`)).body.handoff).toBeNull();
    });

    test("a handoff shows what fails, and tells a rename, a deletion and a new mode apart", async () => {
      const { alice: clone } = team({ "old.js": "moved\n", "gone.js": "gone\n", "run.sh": "true\n" });
      const asBen = (...args: string[]) => product.json(args, { env: site.ben.env, cwd: clone.root });
      const { session_id } = await asBen("create", "--title", "Tidy **the** `cart`");
      const { run_id } = await asBen("begin-run", session_id, "--agent", "codex");
      await site.appenderTo(`/v1/runs/${run_id}/events`)(shell("npm test", "Error: expected 1799", 1));
      clone.git("mv", "old.js", "new.js");
      clone.git("rm", "gone.js");
      chmodSync(clone.path("run.sh"), 0o755);
      await asBen("handoff", session_id, "--to", "ana");

      const page = await signIn(site.ana, `/sessions/${session_id}?panel=work`);
      await see(page, "Tidy the cart", "h1");
      await see(page, "Error: expected 1799", ".handoff");
      for (const place of [".panel", ".timeline"]) await see(page, "3 changed files", place);
      await see(page, "Mode changed", ".diff-file:has-text('run.sh')");
      await part(page, "Files").getByText("gone.js").click();
      await see(page, "Only the name of a deleted file is sent");
      await follow(page, "Checkpoint");
      await see(page, "gone.js", ".paths");
      expect(await page.locator(".paths").getByText("gone.js").count()).toBe(1);
    });

    test("the checkpoint says all that the packet does, with the failures in view", async () => {
      const files = Array.from({ length: 70 }, (_, index) => `src/file${index}.js`);
      const { fragment, path, append } = await task({}, [
        request("Make the cart's tests pass."),
        ...shell("npm run lint", "clean", 0),
        ...files.flatMap(edit),
        ...shell("npm test", "Error: expected 1799", 3),
      ]);
      const long = "A line of it.\n".repeat(300);
      await site.ben.post(`${path}/checkpoint`, { goal: long, summary: long });
      const page = await signIn(site.ana, fragment);
      await see(page, "Error: expected 1799", ".panel");
      expect(await part(page, "Still failing").textContent()).toContain("Exit 3");
      expect((await part(page, "Still failing").boundingBox())!.y).toBeLessThan(600);
      await see(page, "before later edits", ".panel");
      await see(page, "Not shown: 10 changed files.");
      await page.locator(".paths").getByRole("link", { name: "file69.js" }).click();
      await see(page, "#144", ".event[aria-current=true]");

      await append([request("Now rename the button."), ...edit("button.js"), ...shell("npx eslint .", "clean", 0)]);
      await see(page, "Failed earlier");
      const { text } = (await site.ana.get(`${path}/resume?format=text&budget_tokens=50000`)).body;
      const headings = text.match(/(?<=^## )(?!Recent activity|About this packet).*/gm);
      expect(await page.locator(".panel h2").allTextContents()).toEqual(expect.arrayContaining(headings));
    });

    test("the goal, rules, decisions and next steps are corrected in place, and a refusal keeps the draft", async () => {
      const { fragment, path } = await task({}, [request("Fix the cart. Never use floats for money.")]);
      await site.ben.post(`${path}/checkpoint`, {
        rules: ["Ask first"],
        decisions: ["Use a class"],
        next_actions: ["Round", "Ship"],
      });
      const page = await signIn(site.ana, fragment, { timezoneId: "Asia/Tokyo" });
      const button = (heading: string, text: string, name: string) =>
        part(page, heading).locator(".item", { hasText: text }).getByRole("button", { name });
      await see(page, "Fix the cart", ".panel");
      expect(await page.locator(".panel").getByText("Fix the cart.").count()).toBe(1);
      const on = (heading: string, text: string, name: string) => button(heading, text, name).click();
      const type = async (text: string) => {
        await page.locator("textarea").fill(text);
        await page.keyboard.press("Enter");
        await page.locator("textarea").waitFor({ state: "detached" });
      };

      await on("Goal", "Fix the cart", "Edit");
      await page.keyboard.press("Escape");
      await expectFocusOn(button("Goal", "Fix the cart", "Edit"));
      await page.keyboard.press("Enter");
      await type("Count in cents");
      await expectFocusOn(button("Goal", "Count in cents", "Edit"));
      await on("Rules from the user", "floats", "Edit");
      await type("Never use floats for money or tax.");
      await expectFocusOn(button("Rules from the user", "or tax", "Edit"));
      await see(page, "Dropped: an item from #3", ".timeline");
      await on("Next", "Round", "Edit");
      await type("Round half-even");
      await press(page, "Add a next step");
      await type("Tell Ben");
      await on("Next", "Ship", "Done");
      await on("Decisions and dead ends", "Use a class", "Remove");
      await confirm(page, "Remove");
      await expectFocusOn(page.getByRole("button", { name: "Add a decision" }));
      await press(page, "Add a decision");
      await type("Use BigInt");
      expect((await site.ana.get(`${path}/checkpoint`)).body.checkpoint).toMatchObject({
        goal: { text: "Count in cents" },
        rules: [{ text: "Ask first" }, { text: "Never use floats for money or tax." }],
        noted_actions: [{ text: "Round half-even" }, { text: "Tell Ben" }],
        decisions: [{ text: "Use BigInt" }],
      });

      await press(page, "Add a rule");
      await page.locator("textarea").fill("My draft");
      const { expires_at } = (await site.ben.post(`${path}/leases`, { agent: "claude" })).body;
      await see(page, "Held by ben");
      await press(page, "Save");
      const tokyo = new Date(expires_at).toLocaleString("en-US", {
        dateStyle: "medium",
        timeStyle: "short",
        timeZone: "Asia/Tokyo",
      });
      await see(page, `Branch main is leased to claude (ben) until ${tokyo}.`, ".problem");
      expect(await page.locator(".panel").textContent()).not.toMatch(/--force|\dZ/);
      expect(await page.locator("textarea").inputValue()).toBe("My draft");
      expect(await page.getByRole("button", { name: "Complete" }).isDisabled()).toBe(true);
    });

    test("two branches are compared, one is merged, and one is made current", async () => {
      const { fragment, path, append } = await task({}, [request("Fix the cart.")]);
      const { branch_id } = (await site.ben.post(`${path}/branches`, { name: "bigint", switch: false })).body;
      await site.ben.post(`${path}/checkpoint`, { branch: "bigint", decisions: ["Use BigInt"] });
      await append(shell("npm test", "Error: off by one", 1));
      const page = await signIn(site.ana, `${fragment}?panel=branches&branch=main`);
      await page.getByLabel("Compare with").selectOption(branch_id);
      await see(page, "Use BigInt", "[role=group][aria-label=bigint]");
      await see(page, "Error: off by one", "[role=group][aria-label=main]");

      await press(page, "Merge into main");
      await page.getByLabel("Reason").fill("It is exact");
      await confirm(page, "Merge");
      await see(page, "It is exact", "[aria-label='Merged from other branches']");
      await see(page, "Use BigInt", ".panel");
      await see(page, "ana merged bigint into this branch", ".timeline");

      await follow(page, "Branches");
      await page.locator(".graph").getByRole("link", { name: "bigint" }).click();
      await press(page, "Make it my current branch");
      await eventually(async () => expect((await site.ana.get(path)).body.branch_id).toBe(branch_id));
    });

    test("a double click acts once, and only the packet that was asked for can be copied", async () => {
      const { fragment, path } = await task({}, [request("Fix the cart."), reply("Done.")]);
      await site.ben.post(`${path}/branches`, { name: "fork" });
      const page = await signIn(site.ana, `${fragment}?panel=packet&branch=fork`);
      await see(page, "Fix the cart.", ".packet");
      expect(await page.locator(".panel").textContent()).not.toMatch(/apply/i);

      let release = () => {};
      const released = new Promise<void>((resolve) => (release = resolve));
      await page.route(/budget_tokens=200&/, (route) => released.then(() => route.continue()));
      await page.getByRole("slider", { name: "Budget" }).press("Home");
      await page.locator("fieldset:disabled").getByTitle("Copy the packet").waitFor();
      release();
      await page.locator("fieldset:enabled").getByTitle("Copy the packet").waitFor();

      // The second click comes when the answer is in, and another button is under the pointer.
      for (const [verb, status] of [
        ["Complete", "completed"],
        ["Archive", "archived"],
      ] as const) {
        await press(page, verb);
        await see(page, `This session is ${status}.`, ".packet");
        await page.getByRole("button", { name: "Reopen" }).hover();
        await page.mouse.down({ clickCount: 2 });
        await page.mouse.up({ clickCount: 2 });
      }
      await follow(page, "Checkpoint");
      await see(page, "Fix the cart.", ".panel");
      expect(await offered(page)).toEqual(["Reopen"]);
      const { events } = (await site.ana.get(`${path}/events?branch=main`)).body;
      expect(events.filter(({ type }: { type: string }) => type === "session.status_changed")).toHaveLength(2);
    });

    test("a task that a limit stopped shows the reset and the command, and a reader is offered nothing", async () => {
      const resets_at = new Date(Date.now() + 3.5 * 3_600_000).toISOString();
      const stop = { type: "run.finished", status: "partial", stop_reason: "usage_limit", resets_at };
      const { fragment, path, session_id } = await task({}, [request("Never use floats."), stop]);
      await site.ben.post(`${path}/handoff`, {});
      const page = await signIn(site.ana, fragment);
      await see(page, `agent-continuity continue ${session_id}`, ".limit-notice");

      const readers = await signIn(await site.ana.invite("rita", "reader"), fragment, {
        viewport: { width: 360, height: 700 },
      });
      await see(readers, /resets in 3/, ".limit-notice");
      for (const [panel, text] of Object.entries({ Checkpoint: "floats", Work: "Handed by ben", Packet: "floats" })) {
        await readers.locator(".session-tabs").getByRole("link", { name: panel }).click();
        await see(readers, text, `.panel[aria-label=${panel}]`);
        expect(await offered(readers)).toEqual(["Review handoff", ...(panel === "Packet" ? ["Copy"] : [])]);
        expect(await readers.locator("main").evaluate((main) => main.scrollWidth)).toBe(360);
      }
    });
  });
});
