import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { useAddress } from '../client/use-address';
import { Picker } from '../ui/picker';
import { gateKindLabels } from '../ui/states';
import { useNarrowing } from './narrowing';

const kinds = Object.entries(gateKindLabels).map(([id, label]) => ({ id, label }));

export function Filters(): ReactNode {
  const { kind = '', project = '' } = useNarrowing();
  const { set } = useAddress();
  const { data: projects = [] } = useQuery(
    useApi().project.list.queryOptions(undefined, { meta: { immutable: true } }),
  );
  return (
    <>
      <Picker
        label="Kind"
        every="Every kind"
        options={kinds}
        value={kind}
        onChange={(id) => set({ kind: id, page: '' })}
      />
      {(projects.length > 1 || project) && (
        <Picker
          label="Project"
          every="Every project"
          options={projects.map(({ name }) => name)}
          value={project}
          onChange={(id) => set({ project: id, page: '' })}
        />
      )}
    </>
  );
}
