import { execFileSync } from "node:child_process";
import { type Browser, chromium, type Page } from "playwright-core";
import { interleave, milliseconds } from "../measure.ts";
import { type Group, megabytes, ms, type Row } from "../report.ts";
import { Server } from "../server.ts";

const FRAMES = 300;
const PIXELS_PER_FRAME = 60;

/** Runs in the page: scrolls up a step at each frame, and gives the 95th percentile of the time between frames. */
const SCROLL_UP = `(async () => {
  const scroller = document.querySelector(".scroller");
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame); gaps.length < ${FRAMES}; last += gaps.at(-1)) {
    scroller.scrollTop -= ${PIXELS_PER_FRAME};
    gaps.push((await new Promise(requestAnimationFrame)) - last);
  }
  return gaps.sort((a, b) => a - b)[${FRAMES * 0.95}];
})()`;

export const page: Group = async (scale) => {
  const server = await Server.start();
  await server.startWorker();
  const browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"]).toString().trim() });
  const short = await sessionPage(browser, server, 1000);
  const long = await sessionPage(browser, server, 100_000 * scale);
  await server.settle();

  async function compare(measure: string, unit: typeof ms, sample: (tab: Page) => Promise<number>): Promise<Row> {
    const on = (tab: Page) => () => tab.bringToFront().then(() => sample(tab));
    const figures = await interleave({ short: on(short), long: on(long) }, { rounds: 5, warmUp: 1 });
    const other = `1,000 events ${unit(figures.short)}`;
    return { measure, ours: unit(figures.long), other, ratio: figures.long / figures.short, target: { atMost: 1.5 } };
  }
  const rows = [
    await compare("The page: opening 100,000 events", ms, (tab) => milliseconds(() => reopen(tab))()),
    await compare("A frame while scrolling, 95th percentile", ms, (tab) => tab.evaluate<number>(SCROLL_UP)),
    await compare("The page's heap afterwards", megabytes, heapBytes),
  ];
  await Promise.all([browser.close(), server.close()]);
  return rows;
};

async function sessionPage(browser: Browser, server: Server, messages: number): Promise<Page> {
  const { path } = await server.fill(await server.startTask(), messages);
  const { AGENT_CONTINUITY_URL: url, AGENT_CONTINUITY_TOKEN: token = "" } = server.clientEnv;
  const tab = await browser.newPage();
  await tab.goto(`${url}/#${path.replace("/v1", "")}`);
  await tab.getByLabel("Your token").fill(token);
  await tab.keyboard.press("Enter");
  await tab.waitForSelector("[data-row]");
  return tab;
}

async function reopen(tab: Page): Promise<void> {
  await tab.reload();
  await tab.waitForSelector("[data-row]");
}

async function heapBytes(tab: Page): Promise<number> {
  const devtools = await tab.context().newCDPSession(tab);
  await devtools.send("HeapProfiler.collectGarbage");
  return (await devtools.send("Runtime.getHeapUsage")).usedSize;
}
