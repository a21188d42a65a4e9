// Seeded messages that look like an engineer's: common words often, and rare identifiers and paths now and then.
const COMMON = `the to a is in and of that it for this we with on not test file should be but now so if when from error
  function value line run change returns call because after before type check fails build update request user data case
  fix index query table branch cache list server client order total price module import config field result retry`.split(
  /\s+/,
);
const SYLLABLES = "ba con de fi gra ho in jo ka lu mer no pa qui re sta tor un vi wor xe yo zen ly".split(" ");
const VOCABULARY = 20_000;
const MESSAGE_LENGTH = 1024;
const POOL_SIZE = 20_000;

let state = 9;

function random(): number {
  state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
  return state / 2 ** 32;
}

export function wordOfRank(rank: number): string {
  const digits = Array.from(rank.toString(SYLLABLES.length), (digit) => Number.parseInt(digit, SYLLABLES.length));
  return COMMON[rank] ?? digits.map((digit) => SYLLABLES[digit]).join("");
}

const WORDS = Array.from({ length: VOCABULARY }, (_, rank) => wordOfRank(rank));

/** A word's share falls with its rank, as in real text. */
function word(): string {
  return WORDS[Math.floor(VOCABULARY ** random()) - 1] ?? "";
}

function token(): string {
  const kind = random();
  if (kind < 0.02) return `src/${word()}/${word()}.ts:${Math.floor(random() * 400)}`;
  if (kind < 0.05) return `\`${word()}_${word()}()\``;
  return kind < 0.12 ? `${word()}.` : word();
}

function compose(): string {
  const tokens = [];
  for (let length = 0; length < MESSAGE_LENGTH; length += (tokens.at(-1)?.length ?? 0) + 1) tokens.push(token());
  return tokens.join(" ").slice(0, MESSAGE_LENGTH);
}

/** Made beforehand, so that no side is timed while it writes prose. */
const POOL = Array.from({ length: POOL_SIZE }, compose);
let used = 0;

export function nextText(): string {
  return POOL[used++ % POOL_SIZE] ?? "";
}

export function nextTexts(count: number): string[] {
  return Array.from({ length: count }, nextText);
}
