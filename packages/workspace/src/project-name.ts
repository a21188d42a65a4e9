import path from "node:path";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { realPath } from "@agent-continuity/home/work-tree";

const MAX_NAME_LENGTH = 200;

// Credentials reach to the last "@", since people paste passwords that hold "/" or "@" unescaped.
const URL_FORM = /^[a-z][a-z0-9+.-]*:\/\/(?:.*@)?(\[[^\]]+\]|[^/:?#]+)(?::\d*)?([^?#]*)/is;
const SCP_FORM = /^(?:\S*@([^\s/:]+)|([^\s/:@]+\.[^\s/:@]+)):(?:\d+\/)?(.+)$/s;
const NAME_FORM = /^(?:\S*@)?([a-z0-9-]+(?:\.[a-z0-9-]+)+)\/(\S+)$/i;

/** Hosts that spell one repository differently over SSH and over HTTPS. */
const SPELLINGS: readonly [RegExp, string][] = [
  [/^(?:ssh|altssh|www)\.(github\.com|gitlab\.com|bitbucket\.org)\//, "$1/"],
  [/^(?:ssh\.dev\.azure\.com|vs-ssh\.visualstudio\.com)\/v3\//, "dev.azure.com/"],
  [/^([^./]+)\.visualstudio\.com\/(?:defaultcollection\/)?/, "dev.azure.com/$1/"],
  [/^(dev\.azure\.com\/.+)\/_git\//, "$1/"],
  [/^([^/]+)\/scm\/([^/]+\/[^/]+)$/, "$1/$2"],
];

/** A clone URL becomes `host/path`, without scheme, credentials or port. A plain name stays as it is. */
export function normaliseProject(nameOrUrl: string): string {
  const given = nameOrUrl.trim();
  if (/^(?:file:\/\/|\/)/i.test(given)) return fitted(withoutGitSuffix(given.replace(/^file:\/\/[^/]*/i, "")));
  const address = addressIn(given.replace(/^[a-z0-9-]+::(?=[a-z]+:\/\/)/i, ""));
  if (address === null) return given;
  const name = withoutGitSuffix(address.toLowerCase());
  return fitted(SPELLINGS.reduce((spelt, [pattern, usual]) => spelt.replace(pattern, usual), name));
}

/** For a folder that has neither a remote nor a commit to be known by. */
export function folderProject(folder: string): string {
  const place = realPath(folder);
  const name = path.basename(place).replace(/[^\p{L}\p{N}_-]+/gu, "-");
  return `folder/${Array.from(name).slice(0, 40).join("")}-${sha256Hex(place).slice(0, 12)}`;
}

function addressIn(text: string): string | null {
  const match = URL_FORM.exec(text) ?? SCP_FORM.exec(text) ?? NAME_FORM.exec(text);
  return match && match.slice(1).filter(Boolean).join("/");
}

function withoutGitSuffix(location: string): string {
  return location.replace(/\/+/g, "/").replace(/(?<=.)(?:\/?\.git)?\/?$/, "");
}

function fitted(name: string): string {
  if (name.length <= MAX_NAME_LENGTH) return name;
  const digest = sha256Hex(name).slice(0, 16);
  return `${name.slice(0, MAX_NAME_LENGTH - digest.length - 1)}~${digest}`;
}
