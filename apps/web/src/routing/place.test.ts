import fc from "fast-check";
import { FILTERS, hrefOf, KINDS, PANELS, parsePlace, PERIODS, type Place } from "./place.ts";

const id = `sess_${"0a".repeat(16)}`;
const text = fc.string({ unit: "grapheme", minLength: 1 });
const number = fc.integer({ min: 1, max: 999_999_999 });
const place: fc.Arbitrary<Place> = fc.oneof(
  fc.record(
    {
      view: fc.constant("search"),
      q: text,
      kind: fc.constantFrom(...KINDS),
      past: fc.constantFrom(...PERIODS),
      agent: text,
      user: text,
      project: text,
    },
    { requiredKeys: ["view", "q"] },
  ),
  fc.record({ view: fc.constant("activity"), since: text, user: text, project: text }, { requiredKeys: ["view"] }),
  fc.record({ view: fc.constant("notes"), project: text }, { requiredKeys: ["view"] }),
  fc.record({ view: fc.constantFrom("people", "invite") }),
  fc.record(
    { view: fc.constant("sessions"), filter: fc.constantFrom(...FILTERS), project: text, pages: number },
    { requiredKeys: ["view"] },
  ),
  fc.record(
    {
      view: fc.constant("session"),
      id: fc.constant(id),
      branch: text,
      at: number,
      q: text,
      panel: fc.constantFrom(...PANELS),
      budget: number,
      work: number,
      file: text,
      compare: text,
    },
    { requiredKeys: ["view", "id"] },
  ),
);

test("every place comes back from its URL", () => {
  fc.assert(
    fc.property(place, (each) => expect(parsePlace(new URL(hrefOf(each), "http://host").hash)).toEqual(each)),
    { seed: 1 },
  );
});

test("any fragment at all leads somewhere", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (rest) => parsePlace(`#/sessions/${id}?${rest}`).view === "session"),
    { seed: 1 },
  );
  expect(parsePlace(`#/sessions/${id}?at=-1&budget=1e9&panel=constructor`)).toEqual({ view: "session", id });
  expect(parsePlace("#/sessions/../admin/backup")).toEqual({ view: "unknown" });
  expect(parsePlace("")).toEqual({ view: "sessions" });
});
