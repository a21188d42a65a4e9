import { Product, useProduct } from "./product.ts";
import { Team } from "./team.ts";

/** A team's server on loopback for the enclosing `describe` or file, and users who are logged in to it. */
export function useTeamServer() {
  const members: Product[] = [];
  let url = "";
  // Registered first, so that the server is gone before its database is dropped.
  afterAll(async () => {
    for (const member of members) await member.close();
    await team.stopAll();
  });
  const host = useProduct("postgres");
  const team = new Team(host);
  beforeAll(async () => void ({ url } = await team.serve()));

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
