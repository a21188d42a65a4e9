// The page in a real browser. The team's server is behind a proxy with a path prefix throughout.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { installedPath } from "@agent-continuity/home/installation";
import { eventually } from "@agent-continuity/tests/eventually";
import { useProduct } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { HttpUser } from "@agent-continuity/tests/team";
import { WINDOW_EVENTS } from "../src/timeline/event-window.ts";
import { describeWithChromium, useChromium } from "./chromium.ts";
import { COSTLY_MARKDOWN, HOSTILE_MARKUP } from "./hostile-texts.ts";
import { follow, press, reply, see, useTeamSite } from "./team-site.ts";

const EXAMPLE = installedPath("examples/cart-fix.jsonl");

describeWithChromium("the page", () => {
  const visit = useChromium();

  describeWithPostgres("of a team's server", () => {
    const site = useTeamSite(visit);
    const { product, signIn, task } = site;

    test("a wrong token is refused, a reader gets no controls, and a revoked token signs out", async () => {
      const { fragment } = await task({ title: "For readers" }, [reply("Hello")]);
      const rita = await site.ana.invite("rita", "reader");
      const page = await signIn(new HttpUser(site.ana.url, "wrong"), fragment);
      await see(page, "The token is unknown");

      await page.getByLabel("Your token").fill(rita.token!);
      await press(page, "Sign in");
      await see(page, "Hello", ".timeline");
      await page.reload();
      await see(page, "Hello", ".timeline");
      expect(await page.locator("main button").count()).toBe(0);

      await site.ana.post(`/v1/admin/tokens/${rita.tokenId}/revoke`);
      await see(page, "revoked or expired", ".sign-in");
      expect(await page.evaluate(() => localStorage.length)).toBe(0);
    });

    test("the list shows agents, leases, limits and handoffs by project, and works by keyboard", async () => {
      const held = await task({ title: "Held", project: "shop" });
      await site.ben.post(`${held.path}/leases`, { agent: "claude" });
      const limit = { type: "run.finished", status: "partial", stop_reason: "usage_limit" };
      const stopped = await task({ title: "Stopped", project: "shop" }, [limit]);
      await site.ben.post(`${stopped.path}/handoff`, { to: "ana", note: "Over to you" });
      await task({ title: "Secret", project: "shop", visibility: "private" });

      const page = await signIn(site.ana, "/");
      await see(page, "From ben: Over to you", ".waiting");
      expect(await page.getByRole("region", { name: "shop" }).locator(".session-row").allTextContents()).toEqual([
        expect.stringMatching(/^Stopped.*Handed to you.*Usage limit.*Claude Code.*ben/),
        expect.stringMatching(/^Held.*Held by ben.*Claude Code.*ben/),
      ]);

      await follow(page, "Hit a limit");
      await eventually(async () => expect(await page.locator(".session-title").allTextContents()).toEqual(["Stopped"]));
      await page.keyboard.press("j");
      await page.keyboard.press("Enter");
      await page.waitForURL(`**${stopped.session_id}?branch=*`);
    });

    test("a session shows its checkpoint, Markdown, folded tools and diffs, and what is written meanwhile", async () => {
      const { fragment, append, session_id } = await task({});
      await product.json(["import", EXAMPLE, "--session-id", session_id], { env: site.ben.env });
      const page = await signIn(site.ana, fragment);
      await see(page, "Fix the failing cart test", ".panel");
      await see(page, "Live", ".run-strip");
      expect(await page.locator(".timeline pre").count()).toBe(0);

      await page.locator("summary", { hasText: "Edit" }).first().click();
      expect(await page.locator(".hunk ins").textContent()).toContain("i.price * i.qty");
      await append([reply("Now **bold**, with the password hunter-two.\n\n| a |\n|---|\n| cell |")]);
      await see(page, "bold", ".timeline strong");
      await see(page, "cell", ".timeline td");

      await product.json(["erase", session_id, "--text", "hunter-two", "--apply"], { env: site.ben.env });
      await see(page, "Some of this was erased");
      expect(await page.locator(".timeline").textContent()).not.toContain("hunter-two");
    });

    test("the packet is the one that `resume` gives for the slider's budget, and the command can be copied", async () => {
      const replies = Array.from({ length: 60 }, (_, index) => reply(`Step ${index} of the migration is done.`));
      const { fragment, path, session_id } = await task({}, replies);
      const page = await signIn(site.ana, fragment);
      await follow(page, "Continue");
      await page.getByRole("slider", { name: "Budget" }).press("Home");
      await page.waitForURL(/budget=200$/);

      const withoutCursor = (text: string | null) => text?.replaceAll(/cur_[\w-]+/g, "");
      const { text } = (await site.ana.get(`${path}/resume?budget_tokens=200&format=text`)).body;
      await eventually(async () => expect(withoutCursor(await page.textContent(".packet"))).toBe(withoutCursor(text)));
      await press(page, "Gemini CLI");
      await press(page, "Copy");
      await see(page, "Copied");
      expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
        `agent-continuity continue ${session_id} --with gemini --budget-tokens 200`,
      );
    });

    test("search leads to the event, from which one can fork; a session can be completed and archived", async () => {
      const filler = Array.from({ length: 200 }, () => reply("Nothing new."));
      const { path } = await task({}, [reply("The aardvark is the cause."), ...filler]);
      const page = await signIn(site.ana, "/");
      await see(page, "Sessions", "h1");
      await page.keyboard.press("/");
      await page.keyboard.type("aardvark\n");
      await page.locator(".hit").click();
      await see(page, "aardvark", ".event[aria-current=true]");

      await page.locator(".event[aria-current=true]").getByRole("button", { name: "Fork from here" }).click();
      await page.getByLabel("Branch name").fill("main");
      await press(page, "Fork");
      await see(page, /main/, "dialog .problem");
      await page.getByLabel("Branch name").fill("trial");
      await press(page, "Fork");
      await see(page, "ana forked the branch trial");
      await follow(page, "Branches");
      await see(page, "Forked after #3", ".graph");
      expect(await page.locator(".graph > svg path").count()).toBe(2);

      await press(page, "Complete");
      await see(page, "Completed", ".session-heading");
      await press(page, "Archive");
      await see(page, "Archived", ".session-heading");
      expect((await site.ana.get(path)).body.status).toBe("archived");
    });

    test("a long timeline keeps few rows and the reader's place, and goes to either end", async () => {
      const { fragment, append } = await task({});
      const lines = (_: unknown, index: number) => reply("A line.\n".repeat(1 + (index % 4)));
      for (let batch = 0; batch < 3; batch++) await append(Array.from({ length: 1000 }, lines));
      const page = await signIn(site.ana, `${fragment}?at=2000`);
      await page.locator("[data-row='2000']").waitFor();

      for (let count = 0; count < 7; count++) {
        const { row, top } = await page.locator(".scroller").evaluate((scroller) => {
          scroller.scrollTop = 0;
          const first = scroller.querySelector<HTMLElement>("[data-row]")!;
          return { row: Number(first.dataset.row), top: first.getBoundingClientRect().top };
        });
        await page.locator(`[data-row='${row - 1}']`).waitFor();
        expect(Math.abs((await page.locator(`[data-row='${row}']`).boundingBox())!.y - top)).toBeLessThan(2);
      }
      expect(await page.locator("[data-row]").count()).toBe(WINDOW_EVENTS);

      await page.locator(".scroller").press("Home");
      await see(page, "created the session");
      await page.keyboard.press("End");
      await see(page, "3,002 / 3,002");
      await append([reply("The very last.")]);
      await see(page, "3,003 / 3,003");
    });

    test("hostile text stays text in every view", async () => {
      const all = HOSTILE_MARKUP.join("\n\n");
      const name = HOSTILE_MARKUP[1]!;
      const { fragment, path } = await task({ title: HOSTILE_MARKUP[0], project: name }, [
        { type: "message.user", text: all },
        ...[...HOSTILE_MARKUP, ...COSTLY_MARKDOWN].map(reply),
        { type: "tool.called", name, input: { [name]: all } },
        { type: "tool.returned", output: all },
        { type: "plan.updated", mode: "replace", items: [{ text: all }] },
      ]);
      await site.ben.post(`${path}/branches`, { name, switch: false });
      await site.ben.post(`${path}/runs`, { agent: name, model: name });
      await site.ben.post(`${path}/handoff`, { to: "ana", note: all });
      const page = await signIn(site.ana, "/");
      const expectOnlyText = async (within: string) => {
        await see(page, "<img src=beacon", within);
        const active = "main :is(script, img, iframe, style, meta, [onload], [onerror]), .markdown a";
        expect(await page.locator(active).count()).toBe(0);
      };

      await expectOnlyText(".groups");
      await page.goto(`${site.gateway.url}#${fragment}`);
      await page.locator("summary").click();
      for (const _ of COSTLY_MARKDOWN) await press(page, "Show more");
      for (const part of [".tool-detail", ".message", ".panel"]) await expectOnlyText(part);
      await see(page, String.raw`invoice\u202egpj.exe red \u0000`);
      await follow(page, "Packet");
      await expectOnlyText(".packet");
      await follow(page, "Branches");
      await expectOnlyText(".graph");
      await page.goto(`${site.gateway.url}#/search?q=beacon`);
      await expectOnlyText(".hit-text");
      expect(site.gateway.seen.filter(({ url }) => url.endsWith("/beacon"))).toEqual([]);
    });

    test("a huge event is cut short, and can be downloaded whole", async () => {
      const text = "word ".repeat(200_000);
      const page = await signIn(site.ana, (await task({}, [reply(text)])).fragment);
      await press(page, "Show more");
      expect((await page.textContent(".timeline"))!.length).toBeLessThan(70_000);

      const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download the event")]);
      expect(JSON.parse(readFileSync(await download.path(), "utf8")).text).toBe(text);
    });

    test("an outage is said, keeps what was shown, and mends by itself; what is missing is said too", async () => {
      const { fragment, append } = await task({}, [reply("Before")]);
      const page = await signIn(site.ana, fragment);
      await see(page, "Live", ".run-strip");
      site.gateway.become("reset");
      try {
        await see(page, "may be out of date");
        await page.goto(`${site.gateway.url}#${fragment}?branch=main`);
        await see(page, "Reconnecting");
        await see(page, "Before", ".timeline");
        await append([reply("Meanwhile")]);
      } finally {
        site.gateway.become("pass");
      }
      await see(page, "Meanwhile", ".timeline");
      await page.locator(".outage").first().waitFor({ state: "detached" });

      await page.goto(`${site.gateway.url}#/sessions/sess_${"0".repeat(32)}`);
      await see(page, "was not found");
      await page.goto(`${site.gateway.url}#/search?q=zzyzx`);
      await see(page, "Nothing was found");
      await follow(page, "Invite");
      expect(await page.locator(".command code").nth(1).textContent()).toContain(`login ${site.gateway.url} --global`);
    });

    test("on a phone in the dark, each part takes the screen in turn and nothing runs off it", async () => {
      const long = "unbroken".repeat(20);
      const { fragment } = await task({ title: long, project: long }, [{ type: "message.user", text: long }]);
      const page = await signIn(site.ana, "/", { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
      const views = { "/": ".rows", [fragment]: ".message", [`${fragment}?panel=packet`]: ".packet" };
      for (const [view, part] of Object.entries(views)) {
        await page.goto(`${site.gateway.url}#${view}`);
        await see(page, "unbroken", part);
        expect(await page.locator("main").evaluate((main) => main.scrollWidth)).toBe(360);
      }
      expect(await page.locator(".timeline").isVisible()).toBe(false);
      expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(15, 17, 21)");
    });
  });

  describe("of the daemon", () => {
    const product = useProduct();
    const IDLE_SECONDS = 5;
    product.env.AGENT_CONTINUITY_IDLE_SECONDS = String(IDLE_SECONDS);

    test("opens once through the link, and keeps the daemon running for as long as it is open", async () => {
      await product.json(["import", EXAMPLE]);
      const { url } = await product.json(["ui", "--no-open"]);
      const page = await visit(url);
      await see(page, "Fix the failing cart test");
      expect(page.url()).not.toContain("code=");
      await see(await visit(url), "already used");

      // A view that asks the server nothing. Only the passing of time can show that the daemon stays.
      await page.goto(url.replace(/#.*/, "#/search"));
      await sleep((IDLE_SECONDS + 2) * 1000);
      expect((await fetch(url)).status).toBe(200);

      await page.close();
      await eventually(() => expect(fetch(url)).rejects.toThrow());
    });
  });
});
