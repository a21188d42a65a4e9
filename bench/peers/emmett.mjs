import { getPostgreSQLEventStore } from "@event-driven-io/emmett-postgresql";

/** Emmett's event store in this process, with its default settings. */
export async function open(url) {
  const store = getPostgreSQLEventStore(url);
  await store.schema.migrate();
  return {
    append: (stream, texts) =>
      store.appendToStream(
        stream,
        texts.map((text) => ({ type: "message", data: { text } })),
      ),
    close: () => store.close(),
  };
}
