export type PipelineKind = 'playbook' | 'watch';

export interface Address {
  project: string;
  name: string;
}

export const pipelineNouns: Record<PipelineKind, string> = { playbook: 'Playbook', watch: 'Watch' };

export function pipelinePath(kind: PipelineKind, { project, name }: Address): string {
  return `/${kind === 'watch' ? 'watches' : 'playbooks'}/${name}?project=${project}`;
}

/** With an object, the page opens on the decision about it. */
export function roundPath(id: string, object?: string): string {
  return `/rounds/${id}${object ? `?${new URLSearchParams({ search: object })}#decisions` : ''}`;
}
