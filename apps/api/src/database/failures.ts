import { ContinuityError } from "@agent-continuity/core/errors";

/** Connection failures, lack of resources, shutdowns, I/O errors, and a primary that has become read-only. */
const OUTAGE_SQLSTATE = /^(?:08...|53...|57P..|58030|25006|3D000|28P01)$/;
const OUTAGE_SYSTEM_CODE = /^E(?:CONN\w+|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN)$/;
/** `pg` gives these no code. */
const OUTAGE_MESSAGE =
  /^(?:Connection terminated|timeout exceeded when trying to connect|Client (?:has encountered|was closed))/;

/** Whether the same request may well succeed later. */
export function isDatabaseOutage(error: unknown): boolean {
  const { code = "", message, syscall } = error as NodeJS.ErrnoException;
  return (
    syscall === "connect" || OUTAGE_SQLSTATE.test(code) || OUTAGE_SYSTEM_CODE.test(code) || OUTAGE_MESSAGE.test(message)
  );
}

export function silentDatabase(cause: unknown): ContinuityError {
  return new ContinuityError("unreachable", "The database does not answer.", { cause });
}
