import type { Dice } from "../dice.ts";

/** Rules, decisions and paths give the projections something to fold. The rest is hard to store exactly. */
const PHRASES = [
  "Never change the public API of src/cart.ts.",
  "I decided to round to cents in the total.",
  "Next, run the checkout tests again.",
  "The discount is applied twice in src/discount.ts.",
  'A "quoted" word, a back\\slash and a\nline end.',
  "合计金额不对 🛒",
];

export function messageText(writer: string, number: number, dice: Dice): string {
  const phrases = Array.from({ length: dice.between(1, 4) }, () => dice.pick(PHRASES));
  return `Message ${number} of ${writer}. ${phrases.join(" ")}`;
}
