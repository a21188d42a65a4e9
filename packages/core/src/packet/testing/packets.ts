import { emptyCheckpoint, foldEvents } from "../../checkpoint/fold.ts";
import { CURSOR_PLACEHOLDER } from "../../expand/cursor.ts";
import { type History, testId } from "../../testing/history.ts";
import type { TextPacket } from "../../wire/budget.ts";
import type { ResumePacket } from "../../wire/packets.ts";
import { buildPacket, type PacketOptions, viewCheckpoint } from "../packet.ts";
import type { Situation } from "../situation.ts";

type Options = Partial<Situation> & { tokens?: number; bytes?: number; kind?: PacketOptions["kind"] };

export function situation(given: Partial<Situation> = {}): Situation {
  const ids = { sessionId: testId("sess", 1), branchId: testId("br", 1) };
  return {
    ...ids,
    title: "A task",
    status: "active",
    now: "2026-03-05T12:00:00Z",
    hasBranches: false,
    lease: null,
    lateBranches: [],
    ...given,
  };
}

export function packetOf({ events }: History, format: PacketOptions["format"], options: Options = {}) {
  const { tokens = 1600, bytes, kind = "resume", ...given } = options;
  return buildPacket(foldEvents(emptyCheckpoint(), events), situation(given), {
    kind,
    format,
    budget: { tokens, bytes },
  });
}

export function textOf(history: History, options: Options = {}) {
  return (packetOf(history, "text", options).withCursor(CURSOR_PLACEHOLDER) as TextPacket).text;
}

export function jsonOf(history: History, options: Options = {}) {
  return packetOf(history, "json", options).withCursor(CURSOR_PLACEHOLDER) as ResumePacket;
}

/** The whole checkpoint, as its readers get it. */
export function viewOf({ events }: History) {
  const { checkpoint, next_actions } = viewCheckpoint(foldEvents(emptyCheckpoint(), events), situation());
  return { ...checkpoint, next_actions };
}

export function texts(quotes: readonly { text: string }[] = []) {
  return quotes.map(({ text }) => text);
}

/** Turns that ask for nothing lasting. */
export function chatter(history: History, turns: number, language: "en" | "zh" = "en") {
  for (let turn = 0; turn < turns; turn += 1) {
    if (language === "en")
      history.user(`Now look at module number ${turn} of the importer.`).assistant(`Module ${turn} looks fine.`);
    else history.user(`请检查导入程序的第 ${turn} 个模块是否正常工作。`).assistant(`第 ${turn} 个模块没有问题。`);
  }
  return history;
}
