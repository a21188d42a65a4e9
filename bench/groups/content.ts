import { createHash, randomBytes } from "node:crypto";
import { type Group, megabytes } from "../report.ts";
import { Server } from "../server.ts";

const AT_ONCE = 8;

/** The API's peak memory while a large artifact goes up and comes down, several at once against one. */
export const content: Group = async (scale) => {
  const bytes = randomBytes(60 * 2 ** 20 * scale);
  const sha256 = createHash("sha256").update(bytes).digest("hex");
  const artifact = {
    kind: "log",
    path: "build.log",
    sha256,
    size: bytes.length,
    content_base64: bytes.toString("base64"),
  };

  async function peakWith(count: number): Promise<number> {
    const server = await Server.start();
    const { path } = await server.startTask();
    const added = await Promise.all(
      Array.from({ length: count }, () => server.call<{ artifact_id: string }>(`${path}/artifacts`, artifact)),
    );
    await Promise.all(added.map(({ artifact_id }) => server.call(`/v1/artifacts/${artifact_id}`)));
    const peak = server.peakBytes();
    await server.close();
    return peak;
  }

  const [one, many] = [await peakWith(1), await peakWith(AT_ONCE)];
  const measure = `The API's peak memory, with ${AT_ONCE} uploads and reads of 60 MiB at once`;
  return [
    {
      measure,
      ours: megabytes(many),
      other: `One of each ${megabytes(one)}`,
      ratio: many / one,
      target: { atMost: 2 },
    },
  ];
};
