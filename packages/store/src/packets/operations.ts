import type { Handlers } from "../handlers.ts";

const unbuilt = () => Promise.reject(new Error("Packets are not built yet."));

export const packetOperations: Handlers<"getCheckpoint" | "noteCheckpoint" | "probe" | "resume"> = {
  getCheckpoint: unbuilt,
  noteCheckpoint: unbuilt,
  probe: unbuilt,
  resume: unbuilt,
};
