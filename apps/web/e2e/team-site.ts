import { Gateway } from "@agent-continuity/tests/gateway";
import { useProduct } from "@agent-continuity/tests/product";
import { HttpUser, newEventId, Team } from "@agent-continuity/tests/team";
import type { BrowserContextOptions, Page } from "playwright-core";

export const reply = (text: string) => ({ type: "message.assistant", text });
export const see = (page: Page, text: string | RegExp, within = "body") =>
  page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).first().click();
export const follow = (page: Page, name: string) => page.getByRole("link", { name }).first().click();
export const confirm = (page: Page, name: string) => page.locator("dialog").getByRole("button", { name }).click();

/** A team's server for the enclosing `describe`, behind a proxy with a path prefix. Ana is its admin, and Ben a writer. */
export function useTeamSite(visit: (url: string, options?: BrowserContextOptions) => Promise<Page>) {
  const site = {} as { gateway: Gateway; ana: HttpUser; ben: HttpUser };
  afterAll(() => Promise.all([site.gateway.close(), team.stopAll()]));
  const product = useProduct("postgres");
  const team = new Team(product);

  beforeAll(async () => {
    const token = await team.firstToken("ana");
    const { url } = await team.serve();
    const upstream = { host: "127.0.0.1", port: new URL(url).port };
    site.gateway = await new Gateway({ upstream, prefix: "/team" }).open();
    site.ana = new HttpUser(url, token);
    site.ben = await site.ana.invite("ben", "writer");
  });

  async function signIn(user: HttpUser, fragment: string, options?: BrowserContextOptions) {
    const page = await visit(`${site.gateway.url}#${fragment}`, options);
    await page.getByLabel("Your token").fill(user.token!);
    await page.keyboard.press("Enter");
    return page;
  }

  /** Gives a function that appends to a run of Ben's. */
  const appenderTo = (eventsPath: string) => async (events: object[]) => {
    const body = { events: events.map((event) => ({ event_id: newEventId(), ...event })) };
    expect((await site.ben.post(eventsPath, body)).status).toBe(200);
  };

  /** A session of Ben's, with a run. */
  async function task(session: object, events: object[] = []) {
    const started = await site.ben.startTask(session);
    const append = appenderTo(started.eventsPath);
    if (events.length > 0) await append(events);
    return { ...started, append, fragment: `/sessions/${started.session_id}` };
  }

  return Object.assign(site, { product, signIn, task, appenderTo });
}
