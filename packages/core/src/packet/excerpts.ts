import type { Checkpoint } from "../checkpoint/fold.ts";
import type { Items } from "./parts.ts";
export function excerptsOf(_checkpoint: Checkpoint): Items["code"][] {
  return [];
}
