import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { MessagesDeltaValue, MessagesValue, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";

/** A chat graph of one node, saved in Postgres. `channel` is `default` or `delta`. */
export async function open(url, channel) {
  const checkpointer = PostgresSaver.fromConnString(url);
  await checkpointer.setup();
  const state = new StateSchema({ messages: channel === "delta" ? MessagesDeltaValue : MessagesValue });
  const graph = new StateGraph(state)
    .addNode("reply", (_state, { configurable }) => ({ messages: [new AIMessage(configurable.reply)] }))
    .addEdge(START, "reply")
    .compile({ checkpointer });

  return {
    async turn(thread_id, requests, reply) {
      await graph.invoke(
        { messages: requests.map((text) => new HumanMessage(text)) },
        { configurable: { thread_id, reply } },
      );
    },
    async load(thread_id) {
      const { values, config } = await graph.getState({ configurable: { thread_id } });
      return { messages: values.messages.length, checkpoint: config };
    },
    fork: (checkpoint) => graph.updateState(checkpoint, { messages: [] }, "reply"),
    close: () => checkpointer.end(),
  };
}
