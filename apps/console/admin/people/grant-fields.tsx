import type { HeldRole } from '@countersign/workflows/protocol/people';
import { DEFAULT_PROJECT, Role } from '@countersign/workflows/protocol/primitives';
import type { ReactNode } from 'react';
import { projectLabel } from '../../account/holdings';
import { Input, Select } from '../../ui/labelled';

/** What the admin who is looking may hand out. */
export interface Reach {
  projects: string[];
  everywhere: boolean;
  isOwner: boolean;
}

const meanings: Record<Role, string> = {
  viewer: 'reads, audits',
  operator: 'submits Goals',
  approver: 'also votes',
  admin: 'also manages',
};

export function RoleFields({ reach, held }: { reach: Reach; held?: HeldRole }): ReactNode {
  return (
    <>
      <Select label="Project" name="project" defaultValue={held?.project ?? DEFAULT_PROJECT}>
        {reach.projects.map((project) => (
          <option key={project} value={project}>
            {projectLabel(project)}
          </option>
        ))}
      </Select>
      <Select label="Role" name="role" defaultValue={held?.role}>
        {Role.options.map((role) => (
          <option key={role} value={role}>
            {role}: {meanings[role]}
          </option>
        ))}
      </Select>
    </>
  );
}

export function GroupsField({ groups = [] }: { groups?: string[] }): ReactNode {
  return (
    <Input
      label="Groups"
      name="groups"
      placeholder="editors, lawyers"
      defaultValue={groups.join(', ')}
    />
  );
}

export function roleIn(field: (name: string) => string): { project: string; role: Role } {
  return { project: field('project'), role: Role.parse(field('role')) };
}

export function groupsIn(field: (name: string) => string): string[] {
  return field('groups')
    .split(/[\s,]+/)
    .filter(Boolean);
}
