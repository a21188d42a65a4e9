import { ContinuityError } from "@agent-continuity/core/errors";
import { accessOf, tokenAfter } from "@agent-continuity/core/session/access";
import type { TokenView, UserView } from "@agent-continuity/core/wire/admin";
import type { Handlers } from "../handlers.ts";
import type { Db } from "../schema.ts";
import { assertStoreAdmin } from "./caller.ts";
import { keepingAnAdmin } from "./live-tokens.ts";
import { revocation, viewLiveTokens } from "./tokens.ts";
import { assertUserExists, namesOfPeople } from "./users.ts";

export const peopleOperations: Handlers<"listUsers" | "setUser"> = {
  async listUsers({ db }, caller) {
    assertStoreAdmin(caller);
    const tokens = await viewLiveTokens(db);
    return { users: (await namesOfPeople(db)).map((user) => viewUser(user, tokens)) };
  },

  async setUser({ db, callers }, caller, { user, ...wanted }) {
    assertStoreAdmin(caller);
    await assertUserExists(db, user);
    const changed = await keepingAnAdmin(db, caller, async (within) => {
      const { disabled, tokens } = await findPerson(within, user);
      if (disabled) {
        throw new ContinuityError("conflict", `${user} has no token that works, so there is nothing to change.`, {
          hint: "Make them one with `agent-continuity admin token-create`.",
        });
      }
      for (const token of tokens) {
        const access = tokenAfter(token, tokens, wanted);
        const update = access.projects?.length === 0 ? revocation(within) : within.updateTable("tokens").set(access);
        await update.where("token_id", "=", token.token_id).execute();
      }
      return findPerson(within, user);
    });
    callers.clear();
    return changed;
  },
};

async function findPerson(db: Db, user: string): Promise<UserView> {
  return viewUser(user, await viewLiveTokens(db));
}

function viewUser(user: string, liveTokens: TokenView[]): UserView {
  const tokens = liveTokens.filter((token) => token.user === user);
  const access = accessOf(tokens);
  return { user, disabled: !access, role: null, projects: [], ...access, tokens };
}
