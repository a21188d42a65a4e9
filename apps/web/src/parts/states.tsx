// What a view shows in place of its content: loading, empty and failed.
import { isContinuityError } from "@agent-continuity/core/errors";
import type { ComponentChildren, VNode } from "preact";
import { explain } from "../api/explain.ts";
import type { Query } from "../api/use-query.ts";
import { WithCode } from "../text/with-code.tsx";

/** A query's data, or why there is none. Data that could not be refreshed stays, under a warning. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ComponentChildren }): VNode {
  const { data, error, reload } = query;
  if (data === undefined) return error ? <Failure error={error} retry={() => void reload()} /> : <Loading />;
  return (
    <>
      {error && (
        <p class="outage" role="alert">
          <WithCode text={`${explain(error)} What you see may be out of date.`} />
        </p>
      )}
      {children(data)}
    </>
  );
}

export function Loading(): VNode {
  return (
    <p class="state loading" role="status">
      Loading…
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="state">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry: () => void }): VNode {
  const isMissing = isContinuityError(error, "not_found", "gone");
  return (
    <div class="state" role="alert">
      <h2>{isMissing ? "Not found" : "This could not be loaded"}</h2>
      <p>
        <WithCode text={explain(error)} />
      </p>
      <button class="button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}

/** Why something that the user asked for did not happen. */
export function Problem({
  error,
  message = error && explain(error),
}: {
  error?: Error;
  message?: string;
}): VNode | null {
  if (!message) return null;
  return (
    <p class="problem" role="alert">
      <WithCode text={message} />
    </p>
  );
}
