import type { Fact } from "../events/event.ts";
import { mapTextFields } from "../events/text-fields.ts";
import { ERASED_MARK } from "./fingerprint.ts";

export type Scrub = (text: string) => string;

/** Text fields whose keys are the user's too. In the others, keys are part of the body's shape. */
const FREE_FORM_FIELDS = new Set(["input", "meta"]);
const ENUM_KEYS = new Set(["kind", "status"]);

/** Passes every string that someone wrote in `fact` through `scrub`. The result still fits its schema. */
export function scrubFact<F extends Fact>(fact: F, scrub: Scrub): F {
  return mapTextFields(fact, (value, field) => scrubValue(value, scrub, FREE_FORM_FIELDS.has(field)));
}

/** Takes all the text out of `fact`, and leaves its shape. */
export function blankFact<F extends Fact>(fact: F): F {
  return mapTextFields(fact, (value, field) =>
    FREE_FORM_FIELDS.has(field) ? {} : scrubValue(value, () => ERASED_MARK, false),
  );
}

function scrubValue(value: unknown, scrub: Scrub, isFreeForm: boolean): unknown {
  if (typeof value === "string") return scrub(value);
  if (typeof value === "number" && isFreeForm) return scrub(String(value)) === String(value) ? value : ERASED_MARK;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => scrubValue(item, scrub, isFreeForm));
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => {
      if (isFreeForm) return [scrub(key), scrubValue(member, scrub, true)];
      return [key, ENUM_KEYS.has(key) ? member : scrubValue(member, scrub, false)];
    }),
  );
}
