import { texts, viewOf } from "../packet/testing/packets.ts";
import { history } from "../testing/history.ts";

const task = () => history().run().user("Speed up the importer");

test("choices and dead ends are kept, with who said them", () => {
  const said = task()
    .assistant("I read the code. Batching the inserts didn't help. I'll use COPY instead.")
    .user("Let's go with gzip.");
  expect(viewOf(said).decisions).toEqual([
    { position: 4, by: "assistant", text: "Batching the inserts didn't help." },
    { position: 4, by: "assistant", text: "I'll use COPY instead." },
    { position: 5, by: "user", text: "Let's go with gzip." },
  ]);
});

test("a question or a figure of speech is no decision", () => {
  expect(
    viewOf(task().assistant("Should we go with Redis? I'm using the logs rather than guessing.")).decisions,
  ).toBeUndefined();
});

test.each([
  ["Let's use Redis for the cache.", "Actually, use Memcached instead of Redis."],
  ["Let's use Redis for the cache.", "On second thought, let's use Memcached for the cache."],
  ["We decided to store sessions in SQLite.", "Let's switch from SQLite to Postgres."],
  ["Let's use Redis for the cache.", "Redis didn't work."],
  ["我们决定用 Redis 做缓存。", "不用 Redis 了，改用 Memcached。"],
  ["缓存就用 Redis。", "缓存改用 Memcached。"],
])("%s is reversed by: %s", (first, second) => {
  const said = task().user("Let's go with gzip.").user(first).assistant("Fine.").user(second);
  expect(texts(viewOf(said).decisions)).toEqual(["Let's go with gzip.", second]);
});

test("a request that holds a reversed decision says so", () => {
  const said = history().run().user("Add a cache. Let's use Redis.").user("Actually, use Memcached instead of Redis.");
  expect(viewOf(said).goal?.text).toBe("Add a cache. Let's use Redis. [reversed at #4]");
});

test("the same tool for another purpose reverses nothing", () => {
  expect(
    viewOf(task().user("Let's use Redis for the cache.").user("Let's use Redis for the queue.")).decisions,
  ).toHaveLength(2);
});

test("noted decisions add up, outlast derived ones, and fall only to a reversal", () => {
  const said = task()
    .note({ decisions: ["Use Redis"] })
    .note({ decisions: ["Ship on Friday"] });
  for (let index = 0; index < 50; index += 1) said.assistant(`I decided to tune knob${index}.`);
  expect(texts(viewOf(said).decisions).slice(0, 2)).toEqual(["Use Redis", "Ship on Friday"]);
  said.note({ decisions: ["Use Memcached instead of Redis"] });
  expect(texts(viewOf(said).decisions)).not.toContain("Use Redis");
});
