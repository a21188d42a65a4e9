// What a person may do follows from their tokens.
import type { Role } from "../events/fields.ts";

export interface Access {
  role: Role;
  /** Null for every project. */
  projects: string[] | null;
}

const RANK: Record<Role, number> = { reader: 0, writer: 1, admin: 2 };

export function isAtLeast(role: Role, needed: Role): boolean {
  return RANK[role] >= RANK[needed];
}

export function allowsMore(one: Access, other: Access): boolean {
  const reachesFurther = other.projects && (one.projects?.some((name) => !other.projects?.includes(name)) ?? true);
  return !isAtLeast(other.role, one.role) || reachesFurther === true;
}

/** The highest role among the tokens, and the projects in which they have it. */
export function accessOf(tokens: Access[]): Access | undefined {
  const role = tokens.map((token) => token.role).sort((one, other) => RANK[other] - RANK[one])[0];
  if (role === undefined) return undefined;
  const lists = tokens.filter((token) => token.role === role).map(({ projects }) => projects);
  return { role, projects: lists.every((list) => list !== null) ? [...new Set(lists.flat())].sort() : null };
}

/**
 * One of a person's `tokens`, after their access has changed. One that allows less than another was made so on purpose,
 * perhaps for a dashboard, so it can only lose. It may be left with no project.
 */
export function tokenAfter(token: Access, tokens: Access[], wanted: Partial<Access>): Access {
  const { role = token.role, projects = token.projects } = wanted;
  const isLesser = tokens.some(
    (other) => !isAtLeast(token.role, other.role) || (allowsMore(other, token) && !allowsMore(token, other)),
  );
  if (!isLesser) return { role, projects };
  return {
    role: isAtLeast(role, token.role) ? token.role : role,
    projects: token.projects?.filter((name) => projects?.includes(name) ?? true) ?? projects,
  };
}

/** Names that a reader would take for the same. */
export function isSameName(one: string, other: string): boolean {
  const plain = (name: string) =>
    name
      .normalize("NFKC")
      .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
      .replace(/\s+/g, " ")
      .trim()
      .toLowerCase();
  return plain(one) === plain(other);
}
