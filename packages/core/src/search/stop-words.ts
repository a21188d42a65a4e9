/** English words that say too little to be worth indexing, and the ends of contractions. "No" and "not" say much. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could d did do
  does doing for from had has have having he her here hers him his how i if in into is it its just ll m me more most my
  of on or other our ours re s she should so some such t than that the their theirs them then there these they this
  those to too us ve very was we were what when where which while who whom whose why will with would you your yours`.split(
    /\s+/,
  ),
);
