/** The messages of a stream of server-sent events, as many at a time as have arrived. EventSource cannot send a token. */
export async function* readMessages(body: ReadableStream<Uint8Array>): AsyncGenerator<string[]> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const [first = "", ...others] = decoder.decode(chunk.value, { stream: true }).split("\n");
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? "";
    yield lines.filter((line) => line.startsWith("data: ")).map((line) => line.slice("data: ".length));
  }
}
