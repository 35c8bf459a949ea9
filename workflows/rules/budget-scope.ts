import { EVERY_PROJECT } from './rights';

/** What a wider budget or a pause covers. An agent, a Playbook and a Watch belong to one project. */
export interface Scope {
  /** `*` for the whole organization. */
  project: string;
  /** Empty for every agent. */
  agent: string;
  /** Empty, or left out, for Goals of any origin. */
  playbook?: string;
  watch?: string;
}

export const ORGANIZATION: Scope = { project: EVERY_PROJECT, agent: '' };

const kinds = ['agent', 'playbook', 'watch'] as const;
const nouns = { agent: 'agent', playbook: 'Playbook', watch: 'Watch' };

/** Reads `organization`, `project:NAME`, or the `KIND:NAME` of something in `project`. */
export function scopeNamed(name: string, project: string): Scope {
  if (name.startsWith('project:')) return { project: name.slice('project:'.length), agent: '' };
  const kind = kinds.find((each) => name.startsWith(`${each}:`));
  return kind ? { project, agent: '', [kind]: name.slice(kind.length + 1) } : ORGANIZATION;
}

/** The one definition that a scope is narrowed to, if any. */
export function narrowedTo(
  scope: Scope,
): { kind: (typeof kinds)[number]; name: string; noun: string } | null {
  const kind = kinds.find((each) => scope[each]);
  return kind ? { kind, name: scope[kind] ?? '', noun: nouns[kind] } : null;
}

/** An agent's work on a Goal, as scopes see it. */
export function workOf({ project, playbook, watch }: Omit<Scope, 'agent'>, agent: string): Scope {
  return { project, agent, playbook, watch };
}

export function nameOfScope(scope: Scope): string {
  const narrow = narrowedTo(scope);
  if (narrow) return `${narrow.kind}:${narrow.name}`;
  return scope.project === EVERY_PROJECT ? 'organization' : `project:${scope.project}`;
}

export function describeScope(scope: Scope): string {
  const narrow = narrowedTo(scope);
  if (narrow) return `the ${narrow.noun} "${narrow.name}"`;
  return scope.project === EVERY_PROJECT ? 'the organization' : `the project "${scope.project}"`;
}

export function covers(scope: Scope, work: Scope): boolean {
  return (
    (scope.project === EVERY_PROJECT || scope.project === work.project) &&
    kinds.every((kind) => !scope[kind] || scope[kind] === work[kind])
  );
}
