import * as z from "zod";

/** The input that each agent's tool for asking the user takes, whatever the tool's name. */
const asking = z.object({
  questions: z
    .array(z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })).catch([]) }))
    .min(1),
});

/** The questions that a call puts to the user, each with its choices, or null if it is another kind of call. */
export function questionsIn(input: unknown): string | null {
  const questions = asking.safeParse(input).data?.questions.map(({ question, options }) => {
    return options.length === 0 ? question : `${question} (${options.map(({ label }) => label).join(" / ")})`;
  });
  return questions?.join(" ") ?? null;
}
