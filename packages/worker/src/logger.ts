import { destination, type Level, type Logger as PinoLogger, pino, stdTimeFunctions } from "pino";

export type Logger = PinoLogger;

/** JSON lines on a file descriptor. Log ids and counts, never what users wrote; an error goes under `err`. */
export function createLogger(name: string, level: Level | "silent", descriptor: number): Logger {
  return pino(
    {
      name,
      level,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeFailure },
    },
    // A log that cannot be written, as on a full disk, is no reason to stop serving.
    destination({ fd: descriptor, sync: true, maxLength: 1024 * 1024 }).on("error", () => {}),
  );
}

export interface Failure {
  type: string;
  code?: string;
  message: string;
  frames: string[];
}

/** An error without the data that it may carry: Postgres and JSON.parse both quote the values that they refuse. */
export function describeFailure(thrown: unknown): Failure {
  const error: NodeJS.ErrnoException =
    thrown instanceof Error ? thrown : new Error("A value that is no Error was thrown");
  const afterMessage = error.stack?.split(error.message).at(-1) ?? "";
  return {
    type: error.name,
    code: error.code,
    message: error.message.replace(/["'].*["']/s, '"…"').slice(0, 300),
    frames: afterMessage.match(/(?<=^ +at ).*/gm) ?? [],
  };
}
