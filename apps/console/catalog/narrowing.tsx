import type { Filters } from '@countersign/workflows/protocol/search';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { useAddress } from '../client/use-address';
import { Picker } from '../ui/picker';

interface Props {
  project: string;
  projects: string[];
  filters: Filters;
}

export function Narrowing({ project, projects, filters }: Props): ReactNode {
  const address = useAddress();
  const narrow = (changes: Record<string, string>): void => address.set({ ...changes, page: '' });
  const { data: overview } = useQuery(useApi().catalog.overview.queryOptions({ project }));
  const categories = (overview?.categories ?? []).map(({ name, capabilities }) => ({
    id: name,
    label: `${visibleLine(name, 60)} (${capabilities})`,
  }));
  return (
    <>
      {projects.length > 1 && (
        <Picker
          label="Project"
          options={projects}
          value={project}
          onChange={(name) => narrow({ project: name, category: '' })}
        />
      )}
      <Picker
        label="Category"
        every={`Every category${overview ? ` (${overview.capabilities})` : ''}`}
        options={categories}
        value={filters.category ?? ''}
        onChange={(category) => narrow({ category })}
      />
      <label className="flex items-center gap-2 text-sm">
        <input
          type="checkbox"
          checked={filters.applicableOnly}
          onChange={(event) => narrow({ ready: event.target.checked ? 'yes' : '' })}
        />
        Can run now
      </label>
    </>
  );
}
