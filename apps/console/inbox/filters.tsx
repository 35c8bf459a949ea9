import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { gateKindLabels } from '../ui/states';
import { narrow, useNarrowing } from './narrowing';

interface Props {
  name: 'kind' | 'project';
  label: string;
  options: [value: string, label: string][];
}

function Filter({ name, label, options }: Props): ReactNode {
  const value = useNarrowing()[name] ?? '';
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => narrow({ [name]: event.target.value })}
      className={`field h-8 w-auto min-w-0 max-w-48 py-0 sm:text-sm ${value ? 'border-accent' : ''}`}
    >
      <option value="">Every {name}</option>
      {options.map(([id, text]) => (
        <option key={id} value={id}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Filters(): ReactNode {
  const { project } = useNarrowing();
  const { data: projects = [] } = useQuery(
    useApi().project.list.queryOptions(undefined, { meta: { immutable: true } }),
  );
  // A project from the address stays on offer, so that nothing narrows the list unseen.
  const names = [...new Set([...projects.map(({ name }) => name), project ?? []].flat())];
  return (
    <>
      <Filter name="kind" label="Kind" options={Object.entries(gateKindLabels)} />
      {(names.length > 1 || project) && (
        <Filter name="project" label="Project" options={names.map((name) => [name, name])} />
      )}
    </>
  );
}
