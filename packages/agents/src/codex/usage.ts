import { type Usage, usageOf } from "../tools/usage.ts";
import { asInteger, asRow, type Row } from "../transcript/loose-json.ts";

export interface Usages {
  /** Recent versions write a record for each response, which `token_count` then repeats. */
  hasRecords?: boolean | undefined;
  /** A `token_count` that leaves the total as it was tells of no new response. */
  total?: number | undefined;
}

export function recordedUsage(usages: Usages, record: Row, model: string | undefined): Usage | undefined {
  usages.hasRecords = true;
  return codexUsage(asRow(record.usage), record.model ?? model);
}

export function countedUsage(usages: Usages, event: Row, model: string | undefined): Usage | undefined {
  const info = asRow(event.info);
  const total = asInteger(asRow(info.total_token_usage).total_tokens);
  if (usages.hasRecords || (total !== undefined && total === usages.total)) return undefined;
  usages.total = total ?? usages.total;
  return codexUsage(asRow(info.last_token_usage), model);
}

export function codexUsage(usage: Row, model?: unknown): Usage | undefined {
  return usageOf({
    model,
    prompt: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.cached_input_tokens,
    cacheWrite: usage.cache_write_input_tokens,
  });
}
