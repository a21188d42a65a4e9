// Finding, reading and moving about in a session, in a real browser.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { caughtUp, ClaudeConversation, sessionsAt } from "@agent-continuity/tests/conversations";
import { eventually } from "@agent-continuity/tests/eventually";
import { useProduct } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import type { Locator, Page } from "playwright-core";
import { describeWithChromium, useChromium } from "./chromium.ts";
import { follow, press, reply, see, useTeamSite } from "./team-site.ts";

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

const replies = (count: number, text = "Nothing new.") => Array.from({ length: count }, () => reply(text));
const tool = (name: string, input: object, result: object) => [
  { type: "tool.called", name, input },
  { type: "tool.returned", output: "", ...result },
];
const scrollTop = (area: Locator) => area.evaluate((element) => Math.round(element.scrollTop));
const topOf = async (element: Locator) => Math.round((await element.boundingBox())!.y);
const focusedRow = (page: Page) =>
  page.evaluate(() => document.activeElement?.closest("[data-row]")?.getAttribute("data-row"));

/** Neither scrolled away, nor cut off, nor covered. */
const expectInSight = (element: Locator) =>
  eventually(async () => {
    const isOnTop = await element.evaluate((each) => {
      const { left, top, width, height } = each.getBoundingClientRect();
      return each.contains(document.elementFromPoint(left + width - 2, top + height / 2));
    });
    expect(isOnTop).toBe(true);
  });

describeWithChromium("the timeline", () => {
  const visit = useChromium();

  describeWithPostgres("of a team's server", () => {
    const site = useTeamSite(visit);
    const { signIn, task } = site;
    const searchFor = async (page: Page, words: string) => {
      await page.getByRole("searchbox").fill(words);
      await page.keyboard.press("Enter");
    };

    test("a hit opens on its match, marked and in sight, wherever in the event that is", async () => {
      const around = (word: string, lines: number) =>
        `${"A line of filler.\n".repeat(lines)}${word}\n${"More.\n".repeat(200)}`;
      await task({}, [
        ...tool("Bash", { command: "make" }, { output: around("deepInOutput", 300) }),
        ...tool("Bash", { command: "make" }, { output: around("pastTheCut", 9000) }),
        ...tool("Write", { file_path: "big.ts", content: around("lateInDiff", 4000) }, {}),
        ...tool("Bash", { command: "make", description: "notInTheRow" }, {}),
        reply(around("**lateInReply**", 300)),
        reply(around("pastTheReplyCut", 9000)),
        ...replies(100),
      ]);
      const page = await signIn(site.ana, "/");
      for (const word of [
        "deepInOutput",
        "pastTheCut",
        "lateInDiff",
        "notInTheRow",
        "lateInReply",
        "pastTheReplyCut",
      ]) {
        await searchFor(page, word);
        await page.locator(".hit", { hasText: word }).first().click();
        await expectInSight(page.locator(".event mark", { hasText: word }));
      }
    });

    test("results mark whole words, are fresh, can be filtered, and keep their place", async () => {
      const { append } = await task({ project: "zoo" }, replies(30, "The cat is in the catalogue."));
      const page = await signIn(site.ana, "/search?q=cat");
      await see(page, "zoo · ben · Reply", ".hit");
      expect(await page.locator(".hit").first().locator("mark").allTextContents()).toEqual(["cat"]);

      await append([{ type: "message.user", text: "Feed the cat." }]);
      await searchFor(page, "cat");
      await see(page, "Feed the cat", ".hit");

      const hit = page.locator(".hit").nth(25);
      await hit.scrollIntoViewIfNeeded();
      const top = await topOf(hit);
      await hit.click();
      await see(page, "cat", ".event mark");
      for (const comeBack of [() => page.goBack(), () => page.reload()]) {
        await comeBack();
        await eventually(async () => expect(await topOf(hit)).toBe(top));
        expect(await hit.evaluate((link) => link === document.activeElement)).toBe(true);
      }

      await page.getByLabel("Filter by kind").selectOption("Requests");
      await page.getByLabel("Filter by time").selectOption("Past week");
      await page.getByLabel("Filter by agent").selectOption("Claude Code");
      await page.getByLabel("Filter by project").selectOption("zoo");
      await page.getByLabel("Filter by person").selectOption("ben");
      await eventually(async () =>
        expect(await page.locator(".hit-text").allTextContents()).toEqual(["Feed the cat."]),
      );
      await page.getByLabel("Filter by agent").selectOption("Codex");
      await see(page, "Nothing that passes the filters");
    });

    test("the keys work from the start, and Back and reload return to the row that was being read", async () => {
      const { fragment } = await task({}, replies(500));
      const page = await signIn(site.ana, fragment);
      const scroller = page.locator(".scroller");
      await see(page, "502 / 502");
      await page.keyboard.press("Home");
      await see(page, "created the session");
      await page.keyboard.press("End");
      await eventually(async () => expect(await focusedRow(page)).toBe("502"));
      await page.keyboard.press("k");
      await page.keyboard.press("/");
      await page.keyboard.press("Escape");
      expect(await focusedRow(page)).toBe("501");

      await page.reload();
      await see(page, "502 / 502");
      const end = await scrollTop(scroller);
      await page.keyboard.press("PageUp");
      await eventually(async () => expect(await scrollTop(scroller)).toBeLessThan(end - 300));

      const row = page.locator("[data-row='470']");
      await eventually(async () => {
        await row.evaluate((element) => element.scrollIntoView());
        await see(page, /^4(?:69|70) \/ 502/);
      });
      const top = await topOf(row);
      const leaveAndReturn = [
        () => page.reload(),
        () =>
          page
            .getByRole("link", { name: "Sessions", exact: true })
            .click()
            .then(() => see(page, "Sessions", "h1"))
            .then(() => page.goBack()),
        () =>
          page
            .goto(`${page.url()}&at=1`)
            .then(() => see(page, "created the session"))
            .then(() => page.goBack()),
      ];
      for (const trip of leaveAndReturn) {
        await trip();
        await eventually(async () => expect(await topOf(row)).toBe(top));
      }
    });

    test("the list keeps its place, also after a link to itself", async () => {
      for (let count = 0; count < 20; count++)
        await site.ben.post("/v1/sessions", { title: "Listed", project: "long" });
      const page = await signIn(site.ana, "/", { viewport: { width: 1280, height: 400 } });
      await page.getByRole("link", { name: "Sessions", exact: true }).click();
      const row = page.locator(".session-row").nth(18);
      await row.scrollIntoViewIfNeeded();
      const top = await topOf(row);
      await row.click();
      await see(page, "created the session");
      await page.goBack();
      await eventually(async () => expect(await topOf(row)).toBe(top));
    });

    test("edits name their file and count truly, outputs are not taken for diffs, and plans and days are named", async () => {
      const { fragment, path: route } = await task({});
      const top = `/home/ben/${"a-long-folder/".repeat(12)}shop`;
      const { run_id } = (await site.ben.post(`${route}/runs`, { agent: "codex", cwd: top })).body;
      const append = site.appenderTo(`${route}/runs/${run_id}/events`);
      const file = `${top}/${"deep/".repeat(30)}cart.ts`;
      const edits = [
        { path: file, line: 1, before: "old\n".repeat(588), after: "new\n".repeat(45) },
        { path: file, line: 900, before: "a\nb\n", after: "a\nb\nc\n" },
      ];
      const patch = "--- a/x.go\n+++ b/x.go\n@@ -1 +1 @@\n-was\n+is\n--- FAIL: TestTotal";
      await append([
        { type: "plan.updated", mode: "merge", items: [{ id: "5", text: "Round the total" }] },
        ...replies(200),
        ...tool("Write", { file_path: file, content: "new\n".repeat(45) }, { edits }),
        ...tool("Write", { file_path: "unknown.ts", content: "new\n".repeat(45) }, {}),
        ...tool("Bash", { command: "git diff; go test ./..." }, { output: patch }),
        { type: "plan.updated", mode: "merge", items: [{ id: "5", status: "completed" }], at: "2024-03-01T14:50:00Z" },
        { ...reply("See __init__.py in **src/**"), at: "2024-03-01T15:10:00Z" },
      ]);
      const page = await signIn(site.ana, fragment, { timezoneId: "Asia/Tokyo", locale: "en-US" });
      await see(page, "Round the total", ".timeline .plan");
      await see(page, /^See __init__\.py in src\/$/, ".timeline");
      expect((await page.locator(".day").allTextContents()).slice(-2)).toEqual([
        "Friday, March 1, 2024",
        "Saturday, March 2, 2024",
      ]);

      const summaries = page.locator(".timeline summary");
      await see(page, /^deep\//, "summary");
      await expectInSight(summaries.getByText("cart.ts"));
      expect(await summaries.allTextContents()).toEqual([
        expect.stringMatching(/cart\.ts\+46 −588$/),
        expect.stringMatching(/45 lines written$/),
        expect.stringMatching(/reports a failure$/),
      ]);
      await summaries.last().click();
      expect(await page.locator(".hunk del").allTextContents()).toEqual(["was\n"]);
      await see(page, "--- FAIL: TestTotal", ".output");
      await summaries.first().click();
      expect(await page.locator(".diff").first().locator(".hunk").count()).toBe(2);
    });

    test("an address names its branch, a handoff opens on its own, and newer work is pointed to", async () => {
      const { fragment, path: route, branch_id, append } = await task({ title: "Handed over" }, [reply("First")]);
      await site.ben.post(`${route}/handoff`, { to: "ana", note: "Mind the rounding" });
      const fork = (await site.ana.post(`${route}/branches`, { name: "trial", position: 2 })).body;
      const page = await signIn(site.ana, "/?filter=for-me");
      await follow(page, "Handed over");
      await see(page, "Mind the rounding", ".timeline");
      expect(page.url()).toContain(`branch=${branch_id}`);

      await page.goto(`${site.gateway.url}#${fragment}`);
      await page.waitForURL(`**branch=${fork.branch_id}`);
      await see(page, "The handoff from ben is on the branch main");
      expect(await page.getByText("newer work").count()).toBe(0);
      await append([reply("Second")]);
      await page.locator(".elsewhere", { hasText: "newer work on the branch main, by ben" }).getByRole("link").click();
      await see(page, "Second", ".timeline");
      expect(await page.locator(".elsewhere").count()).toBe(0);
    });

    test("a phone shows the person, the times and a limit's command, and no control covers a row", async () => {
      const resets_at = new Date(Date.now() + 3.5 * 3_600_000).toISOString();
      const limit = { type: "run.finished", status: "partial", stop_reason: "usage_limit", resets_at };
      const { session_id } = await task({ title: "Out of quota" }, [reply("One"), reply("Two"), limit]);
      const page = await signIn(site.ana, "/?filter=limit", PHONE);
      await expectInSight(page.locator(".account").getByText("ana"));
      await see(page, "The limit resets in 3h");
      await see(page, `agent-continuity continue ${session_id}`);

      await follow(page, "Out of quota");
      const row = page.locator("[data-row='4']");
      await expectInSight(row.locator("> time"));
      await row.getByText("Two").tap();
      const fork = (await row.getByRole("button", { name: "Fork from here" }).boundingBox())!;
      const text = (await row.locator(".event-body").boundingBox())!;
      expect(fork.y).toBeGreaterThanOrEqual(text.y + text.height);
      expect(fork.y + fork.height).toBeLessThanOrEqual(await topOf(page.locator("[data-row='5']")));

      await page.goto(`${page.url()}&panel=packet&budget=800`);
      const option = page.locator(".command").getByText("--budget-tokens", { exact: true });
      for (let width = 300; width <= 400; width += 20) {
        await page.setViewportSize({ width, height: 700 });
        expect(await option.evaluate((element) => element.getClientRects().length)).toBe(1);
      }
      await page.setViewportSize({ width: 900, height: 700 });
      await expectInSight(page.getByRole("link", { name: "Invite" }));
    });

    test("an archived session offers no fork", async () => {
      const { fragment, path: route } = await task({}, [reply("Done")]);
      const page = await signIn(site.ana, `${fragment}?at=3`);
      await press(page, "Fork from here");
      await press(page, "Cancel");
      await site.ben.post(`${route}/update`, { status: "archived" });
      await see(page, "Archived", ".session-heading");
      expect(await page.locator(".event-actions button").count()).toBe(0);
    });
  });

  describe("of the daemon", () => {
    const product = useProduct();

    test("shows what an agent's hook captures, without a reload", async () => {
      const cwd = path.join(product.root, "shop");
      mkdirSync(cwd);
      execFileSync("git", ["init", "--quiet", cwd]);
      await product.text(["install", "claude"], { cwd });
      const claude = new ClaudeConversation(product, cwd);
      await claude.user("Fix the cart total.").hook("UserPromptSubmit");
      await caughtUp(product);
      const [{ session_id }] = await sessionsAt(product, cwd);
      const page = await visit((await product.json(["ui", session_id, "--no-open"])).url);
      await see(page, "Live", ".run-strip");

      await claude.shell("npm test", "12 passed").assistant("The total is right now.").hook("Stop");
      await see(page, "npm test", ".timeline summary");
      await expectInSight(page.locator(".timeline").getByText("The total is right now."));
    });
  });
});
