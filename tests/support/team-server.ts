import { eventually } from "./eventually.ts";
import { Product, type Started, useProduct } from "./product.ts";

/** A team's server on loopback for the enclosing `describe` or file, and users who are logged in to it. */
export function useTeamServer() {
  const members: Product[] = [];
  let server: Started;
  let url = "";
  // Registered first, so that the server is gone before its database is dropped.
  afterAll(async () => {
    for (const member of members) await member.close();
    server.child.kill();
    await server.finished;
  });
  const host = useProduct("postgres");
  beforeAll(async () => {
    server = host.start(["serve", "--port", "0"]);
    url = await eventually(() => /"url":"([^"]+)"/.exec(server.output.stdout)![1]!);
  });

  /** A user with a home folder of their own. */
  async function member(user: string): Promise<Product> {
    const { token } = await host.json(["admin", "token-create", "--user", user, "--role", "writer"]);
    const product = new Product();
    members.push(product);
    await product.text(["login", url, "--global"], { input: token });
    return product;
  }

  return { member };
}
