import { ContinuityError, type ErrorCode, isContinuityError } from "@agent-continuity/core/errors";
import type { NamedDatabase } from "@agent-continuity/home/named-database";
import { OWN_SCHEMA_HINT } from "@agent-continuity/store/migrations/migrate";

interface Cause {
  /** Tried on the failure's code, a space, and its message. */
  sign: RegExp;
  code: ErrorCode;
  hint: string;
}

const CAUSES: Cause[] = [
  {
    sign: /^\w*(?:CERT|UNABLE_TO_VERIFY)\w* /,
    code: "unreachable",
    hint:
      "Postgres answers, but its TLS certificate is not trusted, and sslmode=require checks it. " +
      "Add sslrootcert=FILE to the URL, or use sslmode=no-verify to encrypt without the check.",
  },
  {
    sign: /does not support SSL/,
    code: "unreachable",
    hint: "Turn on ssl in Postgres, or take sslmode out of the URL.",
  },
  {
    sign: /^28000 .*(?:no encryption|SSL off)/,
    code: "unreachable",
    hint: "This Postgres may take only encrypted connections. Add sslmode=verify-full to the URL, or mend pg_hba.conf.",
  },
  {
    sign: /^42501 permission denied for database/,
    code: "invalid_input",
    hint: "The URL's user may not use this database. Run GRANT CONNECT ON DATABASE name TO user.",
  },
  {
    sign: /^42501 /,
    code: "invalid_input",
    hint:
      "The URL's user must be allowed to create tables, and own the store's. " +
      "Make it the database's owner, or run GRANT CREATE ON SCHEMA public TO user.",
  },
  { sign: /^42P07 /, code: "invalid_input", hint: `The store needs a table of that name. ${OWN_SCHEMA_HINT}` },
  { sign: /^25006 /, code: "unreachable", hint: "The database is read-only. Name the primary, not a replica." },
];

const ANY_OTHER: Omit<Cause, "sign"> = {
  code: "unreachable",
  hint: "Check that Postgres is running, and the URL's host, user, password and database.",
};

export function cannotOpen({ variable }: NamedDatabase, error: unknown): ContinuityError {
  if (isContinuityError(error)) return error;
  // Where a host has several addresses, the failure to reach any has a code and no message.
  const { message, code: reported } = error as NodeJS.ErrnoException;
  const { code, hint } = CAUSES.find(({ sign }) => sign.test(`${reported} ${message}`)) ?? ANY_OTHER;
  return new ContinuityError(code, `The database in ${variable} cannot be opened: ${message || reported}.`, { hint });
}
