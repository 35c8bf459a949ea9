import type { HeldRole } from '@countersign/workflows/protocol/people';
import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import type { ReactNode } from 'react';

export function projectLabel(project: string): string {
  return project === EVERY_PROJECT ? 'every project' : project;
}

interface Props {
  roles: HeldRole[];
  groups: string[];
  /** Where they come from, if not from an admin. */
  source?: string;
}

/** Roles and groups as chips. The parent lays them out. */
export function Holdings({ roles, groups, source }: Props): ReactNode {
  const labels = new Set([
    ...roles.map(({ project, role }) => `${role} in ${projectLabel(project)}`),
    ...groups.map((group) => `group:${group}`),
  ]);
  return [...labels].map((label) => (
    <span key={label} className="rounded-md border bg-sunken px-1.5 py-0.5 text-xs">
      {label}
      {source && <span className="text-muted"> · {source}</span>}
    </span>
  ));
}
