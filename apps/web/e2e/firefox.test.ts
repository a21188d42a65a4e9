// One pass through the page in Firefox. Playwright needs its own build of that, so Puppeteer drives Debian's.
import { installedPath } from "@agent-continuity/home/installation";
import { useProduct } from "@agent-continuity/tests/product";
import { type Browser, launch } from "puppeteer-core";
import { findBrowser } from "./find-browser.ts";

const TIMEOUT_MS = 90_000;
const executablePath = findBrowser("firefox-esr", "firefox");
const describeWithFirefox = executablePath ? describe : describe.skip;

describeWithFirefox("in Firefox", () => {
  let browser: Browser;
  afterAll(() => browser.close());
  const product = useProduct();
  beforeAll(async () => {
    browser = await launch({ browser: "firefox", executablePath, env: product.env, timeout: TIMEOUT_MS });
  });

  test("the page signs in, searches, draws an edit, follows the session and takes keys", async () => {
    const { session_id } = await product.json(["create", "--title", "Fix the failing cart test"]);
    await product.json(["import", installedPath("examples/cart-fix.jsonl"), "--session-id", session_id]);
    const page = await browser.newPage();
    const faults: unknown[] = [];
    page.on("pageerror", (error) => faults.push(error));
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.setViewport({ width: 1280, height: 500 });
    const see = (selector: string, text: string) =>
      page.waitForFunction(
        (within, wanted) => [...document.querySelectorAll(within)].some((each) => each.textContent.includes(wanted)),
        { polling: 50 },
        selector,
        text,
      );

    await page.goto((await product.json(["ui", "--no-open"])).url);
    await see(".session-row", "Fix the failing cart test");
    await page.keyboard.type("/qty\n");
    await page.locator("select[aria-label='Filter by kind']").fill("edit");
    await see(".search-filters", "Clear");
    await page.locator(".hit").click();
    await see(".hunk ins mark", "qty");
    await see(".panel", "Fix the failing cart test");

    await see(".liveness", "Live");
    await page.keyboard.press("End");
    await product.json(["checkpoint", session_id, "--summary", "Written meanwhile"]);
    await see(".timeline", "Written meanwhile");
    await page.keyboard.press("Home");
    await see(".event[aria-current=true]", "created the session");
    await page.evaluate(() => (document.activeElement as HTMLElement).blur());
    await page.keyboard.press("PageDown");
    await page.waitForFunction(() => document.querySelector(".scroller")!.scrollTop > 100);
    expect(faults).toEqual([]);
  });
});
