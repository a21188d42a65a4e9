import { createRedactor } from "@agent-continuity/core/redaction/redactor";
import { interleave, milliseconds } from "../measure.ts";
import { type Group, ms } from "../report.ts";
import { nextTexts } from "../text.ts";

/** Each keeps starting what some rule looks for. */
const HOSTILE_UNITS = [
  "password ",
  "password\n",
  "password=",
  'password:"',
  "password | a\n",
  "a,password\n",
  "token: |\n",
  "key ",
  "curl -u ",
  "mysql -p",
  "echo a |",
  "auth=(",
  "data:\n",
  "://a:",
  ":5432:a:b:",
  "\x1b[m",
  "sk-",
  "eyJ",
  "\\",
];
const MIB = 2 ** 20;

export const redaction: Group = async (scale) => {
  const redactor = createRedactor();
  const messages = nextTexts(1000);
  const hostile = (bytes: number) => HOSTILE_UNITS.map((unit) => `@ | curl ${unit.repeat(bytes / unit.length)}`);
  const redacting = (texts: string[]) => milliseconds(() => texts.map((text) => redactor.text(text)));
  const times = await interleave(
    {
      messages: redacting(messages),
      short: redacting(hostile((MIB / 4) * scale)),
      long: redacting(hostile(MIB * scale)),
    },
    { rounds: 3, warmUp: 1 },
  );
  return [
    { measure: "Redaction: 1,000 messages of 1 KB", ours: ms(times.messages) },
    {
      measure: "Redaction: 1 MiB of hostile text, against a quarter of it",
      ours: ms(times.long / HOSTILE_UNITS.length),
      other: ms(times.short / HOSTILE_UNITS.length),
      ratio: times.long / times.short,
      target: { atMost: 5 },
    },
  ];
};
