import { setTimeout as sleep } from "node:timers/promises";
import type { Product, RunOptions } from "@agent-continuity/tests/product";
import type { Dice } from "../dice.ts";
import type { History } from "../history.ts";
import { messageText } from "./texts.ts";

const NAME = "script";
const UNREACHABLE = 7;

export interface CommandWriterOptions {
  product: Product;
  env: RunOptions["env"];
  dice: Dice;
  history: History;
}

/** A script that calls `append-user`. Exit code 0 is its acknowledgement, whether the store or the spool took the text. */
export class CommandWriter {
  readonly #options: CommandWriterOptions;
  #run = { session_id: "", run_id: "" };
  #messages = 0;

  constructor(options: CommandWriterOptions) {
    this.#options = options;
  }

  async begin(): Promise<void> {
    const { product, env } = this.#options;
    const { session_id } = await product.json(["create", "--title", "A script's task"], { env });
    const { run_id } = await product.json(["begin-run", session_id, "--agent", NAME], { env });
    this.#run = { session_id, run_id };
  }

  async step(): Promise<void> {
    const { product, env, dice, history } = this.#options;
    const { session_id, run_id } = this.#run;
    await sleep(dice.between(0, 2000));
    const text = messageText(NAME, ++this.#messages, dice);
    const args = ["append-user", run_id, "--session-id", session_id, "--text", text];
    const { code, stdout, stderr } = await product.run(args, { env });
    history.record({ writer: NAME, session_id, texts: [text], outcome: code === 0 ? "acknowledged" : "unknown" });
    if (code === 0 && JSON.parse(stdout).spooled) history.counts.spooled += 1;
    if (code !== 0 && code !== UNREACHABLE) history.surprises.push(`append-user exited with ${code}: ${stderr}`);
  }

  /** Throws while anything is left in the spool. */
  async drain(): Promise<void> {
    const { product, env } = this.#options;
    expect(await product.json(["recover"], { env })).toMatchObject({ pending: 0 });
  }
}
