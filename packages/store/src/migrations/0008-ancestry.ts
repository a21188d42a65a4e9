import type { Migration } from "kysely";
import { statements } from "./migration.ts";

// Lets a session's branches be listed without reading every fork's whole ancestry. `ancestry` is the state's first key.
export const ancestry: Migration = statements(
  `alter table branches add ancestry text`,
  String.raw`update branches
    set ancestry = substring(state from '^\{"ancestry":(\[[^]]*\])'),
      state = regexp_replace(state, '^\{"ancestry":\[[^]]*\},\{', '{"ancestry":[{')
    where state ~ '^\{"ancestry":\[[^]]*\},\{'`,
);
