import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { type Command, defineCommand } from "../../command.ts";
import { id } from "../../id-parameters.ts";
import { argument, option, required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Write a copied artifact's content to a file",
  parameters: { artifact: argument(id("art")), output: required(option("F", "The file to write")) },
  examples: ["agent-continuity artifact-get art_77b0 --output coverage.txt"],
  async run({ artifact, output }, { client }) {
    const { content_base64, ...recorded } = await client.getArtifact({ artifact_id: artifact });
    if (content_base64 === null) {
      throw new ContinuityError("not_found", `The store has no copy of ${recorded.path}, only its hash and size.`, {
        hint: "`artifact-add --copy` stores the content too.",
      });
    }
    const content = Buffer.from(content_base64, "base64");
    if (sha256Hex(content) !== recorded.sha256) {
      throw new ContinuityError(
        "integrity_failure",
        `The stored copy of ${recorded.path} does not have its recorded hash.`,
      );
    }
    writeFileSync(output, content);
    return { data: { ...recorded, output: resolve(output) } };
  },
});
