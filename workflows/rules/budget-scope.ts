import { EVERY_PROJECT } from './rights';

/** What a wider budget or a pause covers. An agent belongs to one project. */
export interface Scope {
  /** `*` for the whole organization. */
  project: string;
  /** Empty for every agent. */
  agent: string;
}

export const ORGANIZATION: Scope = { project: EVERY_PROJECT, agent: '' };

/** Reads `organization`, `project:NAME` or `agent:NAME`. An agent is one of `project`. */
export function scopeNamed(name: string, project: string): Scope {
  if (name.startsWith('project:')) return { project: name.slice('project:'.length), agent: '' };
  if (name.startsWith('agent:')) return { project, agent: name.slice('agent:'.length) };
  return ORGANIZATION;
}

export function nameOfScope({ project, agent }: Scope): string {
  if (agent) return `agent:${agent}`;
  return project === EVERY_PROJECT ? 'organization' : `project:${project}`;
}

export function describeScope({ project, agent }: Scope): string {
  if (agent) return `the agent "${agent}"`;
  return project === EVERY_PROJECT ? 'the organization' : `the project "${project}"`;
}

export function covers(scope: Scope, work: Scope): boolean {
  return (
    (scope.project === EVERY_PROJECT || scope.project === work.project) &&
    (scope.agent === '' || scope.agent === work.agent)
  );
}
