// Made-up credentials, put together at run time so that no secret scanner takes this repository for a leak.
import { createHash } from "node:crypto";

const BASE62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

export function noise(length: number, alphabet = BASE62, seed = ""): string {
  const bytes = createHash("shake256", { outputLength: length }).update(`${length}${seed}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

export const hex = (length: number) => noise(length, "0123456789abcdef");

export const TOKENS = {
  "continuity-token": ["act", hex(64)].join("_"),
  "anthropic-key": ["sk", "ant", "api03", noise(93)].join("-"),
  "openai-key": ["sk", "proj", noise(120)].join("-"),
  "api-key": ["sk", noise(48)].join("-"),
  "github-token": ["ghp", noise(36)].join("_"),
  "gitlab-token": ["glpat", noise(20)].join("-"),
  "aws-key": ["AK", "IA", noise(16, "ABCDEFGHIJKLMNOP234567")].join(""),
  "google-key": ["AI", "za", noise(35)].join(""),
  "slack-token": ["xoxb", "1234567890", "9876543210", noise(24)].join("-"),
  "stripe-key": ["sk", "live", noise(24)].join("_"),
  "npm-token": ["npm", noise(36)].join("_"),
  "huggingface-token": ["hf", noise(34)].join("_"),
  "sendgrid-key": ["SG", noise(22), noise(43)].join("."),
  jwt: [`ey${"J"}${noise(30)}`, `ey${"J"}${noise(60)}`, noise(43)].join("."),
};

export function privateKeyLines(label = "RSA "): string[] {
  const fence = (edge: string) => `-----${edge} ${label}PRIVATE ${"KEY"}-----`;
  return [fence("BEGIN"), noise(64, BASE62, "a"), noise(64, BASE62, "b"), `${noise(10)}==`, fence("END")];
}
