// The page is one file, with its script and style inside, so that it works under any path prefix.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { installedPath } from "@agent-continuity/home/installation";
import type { FastifyInstance } from "fastify";

/** How people get in: with their token on a team's server, or through a one-time link from the daemon. */
export type Access = "token" | "link";

export const PAGE_ROUTE = "/";

interface PageDocument {
  html: string;
  headers: Record<string, string>;
}

export function serveDocument(app: FastifyInstance, access: Access): void {
  let document: PageDocument | undefined;
  app.get(PAGE_ROUTE, async (request, reply) => {
    document ??= await readDocument(access);
    reply.headers(document.headers);
    return request.headers["if-none-match"] === document.headers.etag ? reply.code(304).send() : document.html;
  });
}

async function readDocument(access: Access): Promise<PageDocument> {
  const built = await readFile(installedPath("apps/web/dist/index.html"), "utf8");
  const html = built.replace('data-access=""', `data-access="${access}"`);
  return {
    html,
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": policyFor(html),
      "cross-origin-opener-policy": "same-origin",
      "referrer-policy": "same-origin",
      "cache-control": "no-cache",
      etag: `"${digest(html)}"`,
    },
  };
}

/** Only the page's own script and style apply, and no string can ever become markup or code. */
function policyFor(html: string): string {
  const hashOf = (element: RegExp) => `'sha256-${digest(element.exec(html)?.[1] ?? "")}'`;
  return [
    "default-src 'none'",
    `script-src ${hashOf(/<script type="module">(.*?)<\/script>/s)}`,
    `style-src ${hashOf(/<style>(.*?)<\/style>/s)}`,
    "connect-src 'self'",
    // For the tab's icon.
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join("; ");
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64");
}
