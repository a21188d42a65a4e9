// An agent's sandbox makes the system refuse sockets, or writes in the home folder. Permissions cannot show that to a
// test that runs as root, so the refusals are put into Node before the real executable starts.
import { useProduct } from "@agent-continuity/tests/product";

const product = useProduct("embedded");
const HEX = "a".repeat(32);

const SANDBOX = `
  const refusal = (code) => Object.assign(new Error(code), { code });
  const fs = require("node:fs");
  fs.mkdirSync = fs.writeFileSync = () => { throw refusal("EROFS"); };
  require("node:net").Socket.prototype.connect = function () {
    process.nextTick(() => this.destroy(refusal("EPERM")));
    return this;
  };
`;

describe.each([
  ["the embedded store", {}],
  ["a team's server", { AGENT_CONTINUITY_URL: "http://127.0.0.1:1", AGENT_CONTINUITY_TOKEN: "token" }],
])("with %s, no sockets and a read-only home", (_, store) => {
  test.each(["list", `resume sess_${HEX}`, `append-user run_${HEX} --text hello`])(
    "%s points to the MCP tools",
    async (line) => {
      const env = { ...store, NODE_OPTIONS: `--require "${product.write("sandbox.cjs", SANDBOX)}"` };
      expect(await product.failure(line.split(" "), { env })).toMatchObject({
        exit: 7,
        hint: expect.stringContaining("MCP tools"),
      });
    },
  );
});
