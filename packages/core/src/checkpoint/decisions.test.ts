import { texts, viewOf } from "../packet/testing/packets.ts";
import { history } from "../testing/history.ts";

const task = () => history().run().user("Speed up the importer");

test("choices and dead ends are kept, with who said them", () => {
  const said = task()
    .assistant("I read the code. Batching the inserts didn't help. I'll use COPY instead.")
    .user("Let's go with gzip.");
  expect(viewOf(said).decisions).toMatchObject([
    { id: "d4.1", by: "assistant", source: "guessed", text: "Batching the inserts didn't help." },
    { id: "d4.2", by: "assistant", text: "I'll use COPY instead." },
    { id: "d5", by: "user", text: "Let's go with gzip." },
  ]);
});

test("a question or a figure of speech is no decision", () => {
  const said = task().assistant("Should we go with Redis? I'm using the logs rather than guessing.");
  expect(viewOf(said).decisions).toBeUndefined();
});

test.each([
  ["Let's use Redis for the cache.", "Actually, use Memcached instead of Redis."],
  ["We decided to store sessions in SQLite.", "Let's switch from SQLite to Postgres."],
  ["我们决定用 Redis 做缓存。", "不用 Redis 了，改用 Memcached。"],
])("%s is reversed by: %s", (first, second) => {
  const said = task().user("Let's go with gzip.").user(first).assistant("Fine.").user(second);
  expect(texts(viewOf(said).decisions)).toEqual(["Let's go with gzip.", second]);
});

test("the answer to an agent's question is a decision, with its question", () => {
  const said = task().user("Signed cookies", { occasion: "answer", question: "Where do sessions go?" });
  expect(viewOf(said).decisions).toMatchObject([
    { by: "user", source: "observed", text: '(asked "Where do sessions go?") Signed cookies' },
  ]);
});
