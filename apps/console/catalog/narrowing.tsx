import type { Filters } from '@countersign/workflows/protocol/search';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';

interface Props {
  project: string;
  projects: string[];
  filters: Filters;
}

/** They live in the address, so Back and links keep them. An empty value removes one. */
function narrow(changes: Record<string, string>): void {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries({ ...changes, page: '' })) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, '', address);
}

export function Narrowing({ project, projects, filters }: Props): ReactNode {
  const { data: overview } = useQuery(useApi().catalog.overview.queryOptions({ project }));
  return (
    <div className="mb-3 flex flex-wrap items-center gap-x-4 gap-y-2 text-sm">
      {projects.length > 1 && (
        <select
          aria-label="Project"
          className="field h-9 max-w-40"
          value={project}
          onChange={(event) => narrow({ project: event.target.value, category: '' })}
        >
          {projects.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <select
        aria-label="Category"
        className="field h-9 max-w-56"
        value={filters.category ?? ''}
        onChange={(event) => narrow({ category: event.target.value })}
      >
        <option value="">Every category{overview && ` (${overview.capabilities})`}</option>
        {overview?.categories.map(({ name, capabilities }) => (
          <option key={name} value={name}>
            {visibleLine(name, 60)} ({capabilities})
          </option>
        ))}
      </select>
      <label className="flex items-center gap-2">
        <input
          type="checkbox"
          checked={filters.applicableOnly}
          onChange={(event) => narrow({ ready: event.target.checked ? 'yes' : '' })}
        />
        Can run now
      </label>
    </div>
  );
}
