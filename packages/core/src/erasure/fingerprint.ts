// Lets a store recognise erased text inside new text, without keeping it.
import { createHmac } from "node:crypto";
import type { Body } from "../events/event.ts";

export type Fingerprint = Body<"erasure.applied">["fingerprints"][number];

export const ERASED_MARK = "[erased]";

export function fingerprintOf(text: string, key: Uint8Array): Fingerprint {
  return { length: text.length, rolling: rollingHash(text, baseOf(key)) >>> 0, mac: mac(text, key) };
}

/** A function that puts the mark in place of each occurrence of the fingerprinted text, in linear time. */
export function scrubberFor(fingerprint: Fingerprint, key: Uint8Array): (text: string) => string {
  const { length } = fingerprint;
  const wanted = fingerprint.rolling | 0;
  const base = baseOf(key);
  let leavingWeight = 1;
  for (let i = 0; i < length; i++) leavingWeight = Math.imul(leavingWeight, base);

  return (text) => {
    if (text.length < length) return text;
    let scrubbed = "";
    let kept = 0;
    let hash = rollingHash(text.slice(0, length), base);
    for (let start = 0, end = length; end <= text.length; start++, end++) {
      // The rolling hash only finds candidates, and the MAC decides.
      if (hash === wanted && start >= kept && mac(text.slice(start, end), key) === fingerprint.mac) {
        scrubbed += text.slice(kept, start) + ERASED_MARK;
        kept = end;
      }
      hash = (Math.imul(hash, base) + text.charCodeAt(end) - Math.imul(text.charCodeAt(start), leavingWeight)) | 0;
    }
    return scrubbed + text.slice(kept);
  };
}

function rollingHash(text: string, base: number): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, base) + text.charCodeAt(i)) | 0;
  return hash;
}

function baseOf(key: Uint8Array): number {
  return createHmac("sha256", key).update("base").digest().readInt32BE() | 1;
}

function mac(text: string, key: Uint8Array): string {
  return createHmac("sha256", key).update("text").update(text, "utf16le").digest("hex");
}
