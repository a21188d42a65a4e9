import { ContinuityError } from "@agent-continuity/core/errors";
import type { Appended } from "@agent-continuity/core/wire/runs";

const MAX_WAITING = 5000;
const MAX_GROUP_EVENTS = 2000;

/** The two ways to store requests. */
export interface Committer<Append> {
  /** Tries many in one commit, against cached state. Those with no answer were not admitted, for whatever reason. */
  together(appends: Append[]): Promise<Map<Append, Appended>>;
  /** Decides one against the database. Only this may refuse. */
  alone(append: Append): Promise<Appended>;
}

interface Queued {
  session_id: string;
  events: readonly unknown[];
}

interface Waiting<Append> {
  append: Append;
  answer: (appended: Appended | Promise<Appended>) => void;
}

/** Group commit: the requests that arrive during one commit share the next. */
export class AppendQueue<Append extends Queued> {
  readonly #committer: Committer<Append>;
  #waiting: Waiting<Append>[] = [];
  #isCommitting = false;
  /** A commit made alone outdates the session's cached state, so its other requests wait until that is over. */
  readonly #aloneInSession = new Map<string, number>();

  constructor(committer: Committer<Append>) {
    this.#committer = committer;
  }

  submit(append: Append): Promise<Appended> {
    if (this.#waiting.length >= MAX_WAITING) {
      return Promise.reject(
        new ContinuityError("overloaded", "The store has too many appends waiting.", { hint: "Try again." }),
      );
    }
    return new Promise((answer) => {
      this.#waiting.push({ append, answer });
      void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    if (this.#isCommitting) return;
    this.#isCommitting = true;
    for (let group = this.#takeGroup(); group.length > 0; group = this.#takeGroup()) {
      // Whatever went wrong, each request then gets a try of its own, so none fails for its neighbour's sake.
      const answers = await this.#committer.together(group.map(({ append }) => append)).catch(() => undefined);
      for (const { append, answer } of group) answer(answers?.get(append) ?? this.#commitAlone(append));
    }
    this.#isCommitting = false;
  }

  #takeGroup(): Waiting<Append>[] {
    const group: Waiting<Append>[] = [];
    const left: Waiting<Append>[] = [];
    let events = 0;
    for (const waiting of this.#waiting) {
      const joins = events < MAX_GROUP_EVENTS && !this.#aloneInSession.has(waiting.append.session_id);
      (joins ? group : left).push(waiting);
      if (joins) events += waiting.append.events.length;
    }
    this.#waiting = left;
    return group;
  }

  async #commitAlone(append: Append): Promise<Appended> {
    this.#countAlone(append.session_id, 1);
    try {
      return await this.#committer.alone(append);
    } finally {
      this.#countAlone(append.session_id, -1);
      void this.#drain();
    }
  }

  #countAlone(sessionId: string, change: number): void {
    const count = (this.#aloneInSession.get(sessionId) ?? 0) + change;
    if (count > 0) this.#aloneInSession.set(sessionId, count);
    else this.#aloneInSession.delete(sessionId);
  }
}
