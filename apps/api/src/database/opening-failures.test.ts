import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { TLSSocket } from "node:tls";
import { reachDatabase } from "./probe.ts";

test("a certificate that is not trusted is named as the cause, with the ways out", async () => {
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=db -keyout - -out -";
  const pem = execFileSync("openssl", request.split(" "), { stdio: "pipe" });
  // All that Postgres says before the handshake is that it agrees to TLS.
  const server = createServer((socket) =>
    socket.once("data", () =>
      socket.write("S", () =>
        new TLSSocket(socket, { isServer: true, key: pem, cert: pem }).on("error", () => socket.destroy()),
      ),
    ),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `postgres://user@127.0.0.1:${(server.address() as AddressInfo).port}/db?sslmode=require`;

  await expect(reachDatabase({ url, variable: "DATABASE_URL" })).rejects.toMatchObject({
    message: expect.stringContaining("self-signed"),
    hint: expect.stringMatching(/sslrootcert.*no-verify/),
  });
  server.close();
});

test("the URL of another kind of database is refused before anything is sent to it", async () => {
  let connections = 0;
  const server = createServer((socket) => (connections++, socket.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `mysql://user:secret@127.0.0.1:${(server.address() as AddressInfo).port}/shop`;

  await expect(reachDatabase({ url, variable: "DATABASE_URL" })).rejects.toMatchObject({ code: "invalid_input" });
  expect(connections).toBe(0);
  server.close();
});
