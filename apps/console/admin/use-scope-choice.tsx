import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../client/api';
import { Select } from '../ui/labelled';

const nouns = { project: 'project', agent: 'agent', playbook: 'Playbook', watch: 'Watch' };
const narrowKinds = ['agent', 'playbook', 'watch'] as const;
const kinds = [
  { id: 'organization', label: 'Everything' },
  { id: 'project', label: 'A project' },
  { id: 'agent', label: 'An agent' },
  { id: 'playbook', label: 'A Playbook' },
  { id: 'watch', label: 'A Watch' },
] as const;

interface ScopeChoice {
  /** As a budget or a pause names it. */
  scope: string;
  project: string;
  /** `everything`, or `the agent`. */
  noun: string;
  fields: ReactNode;
}

interface Start {
  scope: string;
  project: string;
}

function partsOf(start: Start | undefined): { kind: string; project: string; name: string } {
  const [kind = '', name = ''] = start?.scope.split(':') ?? [];
  return { kind, name, project: kind === 'project' ? name : (start?.project ?? DEFAULT_PROJECT) };
}

/** A choice of what a budget or a pause covers, among what exists and the viewer administers. */
export function useScopeChoice(label: string, start?: Start): ScopeChoice {
  const api = useApi();
  const [picked, setPicked] = useState(() => partsOf(start));
  const everywhere = useQuery(api.auth.me.queryOptions()).data?.adminOfEveryProject ?? true;
  const { data: all = [] } = useQuery(api.project.list.queryOptions());
  const projects = all.filter(({ administered }) => administered).map(({ name }) => name);
  const project = projects.includes(picked.project)
    ? picked.project
    : (projects[0] ?? picked.project);
  const offered = kinds.filter(({ id }) => everywhere || id !== 'organization');
  const kind = (offered.find(({ id }) => id === picked.kind) ?? offered[0])?.id ?? 'project';
  const narrow = narrowKinds.find((each) => each === kind);
  const { data: stored = [] } = useQuery(
    api.definition.list.queryOptions(
      { kind: narrow ?? 'agent', project },
      { enabled: Boolean(narrow) },
    ),
  );
  // A budget may name what is yet to be defined, and editing it must not move it.
  const names = [...new Set([...stored.map(({ name }) => name), picked.name])].filter(Boolean);
  const name = picked.name || (names[0] ?? '');
  const pick = (change: Partial<typeof picked>): void =>
    setPicked({ ...picked, name: '', ...change });

  return {
    scope: kind === 'organization' ? kind : `${kind}:${narrow ? name : project}`,
    project,
    noun: kind === 'organization' ? 'everything' : `the ${nouns[kind]}`,
    fields: (
      <>
        <Select label={label} value={kind} onChange={({ target }) => pick({ kind: target.value })}>
          {offered.map(({ id, label: text }) => (
            <option key={id} value={id}>
              {text}
            </option>
          ))}
        </Select>
        {kind !== 'organization' && (
          <Select
            label="Project"
            value={project}
            onChange={({ target }) => pick({ project: target.value })}
          >
            {projects.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </Select>
        )}
        {narrow && (
          <Select
            label={`Which ${nouns[narrow]}`}
            required
            value={name}
            onChange={({ target }) => pick({ name: target.value })}
          >
            {names.length === 0 && <option value="">There is none</option>}
            {names.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </Select>
        )}
      </>
    ),
  };
}
