import { ContinuityError } from "@agent-continuity/core/errors";
import type { Appended } from "@agent-continuity/core/wire/runs";

const MAX_WAITING = 5000;
const MAX_GROUP_EVENTS = 400;
/** Lets one group be sealed while the database stores another. */
const MAX_GROUPS_AT_ONCE = 2;
/** A commit has a fixed cost, so fewer events than this do better to wait for the one that is under way. */
const EVENTS_WORTH_A_COMMIT = 5;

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
  answer: (appended: Appended) => void;
  /** What to do if the group does not admit it. */
  otherwise: () => Promise<unknown>;
}

/** Group commit: the requests that arrive during one commit share the next. */
export class AppendQueue<Append extends Queued> {
  readonly #committer: Committer<Append>;
  #waiting: Waiting<Append>[] = [];
  #groupsCommitting = 0;
  /** The requests being committed, by session. A commit outdates the cached state, so the session's others wait. */
  readonly #committing = new Map<string, number>();

  constructor(committer: Committer<Append>) {
    this.#committer = committer;
  }

  submit(append: Append): Promise<Appended> {
    return new Promise((answer, fail) => {
      this.#enqueue({ append, answer, otherwise: () => this.#committer.alone(append).then(answer, fail) });
    });
  }

  /** For a caller that has a thorough way of its own. Undefined if a group does not admit the request. */
  offer(append: Append): Promise<Appended | undefined> {
    return new Promise((answer) => this.#enqueue({ append, answer, otherwise: async () => answer(undefined) }));
  }

  #enqueue(waiting: Waiting<Append>): void {
    if (this.#waiting.length >= MAX_WAITING) {
      throw new ContinuityError("overloaded", "The store has too many appends waiting.", { hint: "Try again." });
    }
    this.#waiting.push(waiting);
    this.#drain();
  }

  #drain(): void {
    while (this.#mayStartGroup()) {
      const group = this.#takeGroup();
      if (group.length === 0) return;
      void this.#commitGroup(group);
    }
  }

  #mayStartGroup(): boolean {
    if (this.#groupsCommitting === 0) return true;
    if (this.#groupsCommitting === MAX_GROUPS_AT_ONCE) return false;
    let events = 0;
    return this.#waiting.some(({ append }) => (events += append.events.length) >= EVENTS_WORTH_A_COMMIT);
  }

  #takeGroup(): Waiting<Append>[] {
    const group: Waiting<Append>[] = [];
    const left: Waiting<Append>[] = [];
    let events = 0;
    for (const waiting of this.#waiting) {
      const joins = events < MAX_GROUP_EVENTS && !this.#committing.has(waiting.append.session_id);
      (joins ? group : left).push(waiting);
      if (joins) events += waiting.append.events.length;
    }
    this.#waiting = left;
    return group;
  }

  async #commitGroup(group: Waiting<Append>[]): Promise<void> {
    const appends = group.map(({ append }) => append);
    this.#groupsCommitting++;
    for (const append of appends) this.#count(append, 1);
    // Whatever went wrong, each request then gets a try of its own, so none fails for its neighbour's sake.
    const answers = await this.#committer.together(appends).catch(() => undefined);
    for (const waiting of group) {
      const appended = answers?.get(waiting.append);
      if (appended) {
        this.#count(waiting.append, -1);
        waiting.answer(appended);
      } else {
        void this.#commitAlone(waiting);
      }
    }
    this.#groupsCommitting--;
    this.#drain();
  }

  async #commitAlone({ append, otherwise }: Waiting<Append>): Promise<void> {
    await otherwise();
    this.#count(append, -1);
    this.#drain();
  }

  #count({ session_id }: Append, change: number): void {
    const count = (this.#committing.get(session_id) ?? 0) + change;
    if (count > 0) this.#committing.set(session_id, count);
    else this.#committing.delete(session_id);
  }
}
