import type { Role } from "@agent-continuity/core/events/fields";
import type { Access } from "@agent-continuity/core/session/access";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useProjects } from "../api/use-projects.ts";
import { typedIn } from "../parts/dialog.tsx";

const ROLES: Record<Role, string> = {
  reader: "reads sessions and their work",
  writer: "also records, corrects and hands over",
  admin: "also looks after people and settings",
};

export function AccessFields({ access }: { access: Access }): VNode {
  const [isLimited, setLimited] = useState(access.projects !== null);
  const known = new Set([...(access.projects ?? []), ...(useProjects().data ?? [])]);
  return (
    <>
      <fieldset class="field">
        <legend>Role</legend>
        {Object.entries(ROLES).map(([role, meaning]) => (
          <label key={role} class="check">
            <input type="radio" name="role" value={role} defaultChecked={role === access.role} />
            <span>
              <b>{role}</b> {meaning}
            </span>
          </label>
        ))}
      </fieldset>
      <fieldset class="field">
        <legend>Projects</legend>
        <label class="check">
          <input type="checkbox" name="everywhere" checked={!isLimited} onChange={() => setLimited(!isLimited)} />
          Every project, future ones too
        </label>
        {isLimited && (
          <>
            <div class="project-choices">
              {[...known].map((project) => (
                <label key={project} class="check">
                  <input
                    type="checkbox"
                    name="project"
                    value={project}
                    defaultChecked={access.projects?.includes(project)}
                  />
                  {project}
                </label>
              ))}
            </div>
            <input name="other" aria-label="Another project" placeholder="Another, such as github.com/acme/shop" />
          </>
        )}
      </fieldset>
    </>
  );
}

export function accessIn(form: FormData): Access {
  const role = typedIn(form, "role") as Role;
  if (form.has("everywhere")) return { role, projects: null };
  const other = typedIn(form, "other");
  // Such a name would be stored, and would match no repository.
  if (/:\/\/|@|\.git$|^[^/]+\.[^/]+\/.*[A-Z]/.test(other)) {
    throw new Error("Name the project by its host and path in lower case, such as github.com/acme/shop.");
  }
  const projects = [...new Set([...(form.getAll("project") as string[]), other])].filter(Boolean);
  if (projects.length === 0) throw new Error("Choose at least one project.");
  return { role, projects };
}
