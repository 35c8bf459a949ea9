import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { useApi } from '../../client/api';
import { useAddress } from '../../client/use-address';
import { Heading, Page } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Picker } from '../../ui/picker';

interface Props {
  title: string;
  about: string;
  children(project: string): ReactNode;
}

/** A page about one of the projects that the viewer administers, with a choice if there is one. */
export function ProjectFrame({ title, about, children }: Props): ReactNode {
  const { data, error, refetch } = useQuery(useApi().project.list.queryOptions());
  const address = useAddress();
  const chosen = address.get('project') || DEFAULT_PROJECT;
  const names = data?.filter(({ administered }) => administered).map(({ name }) => name) ?? [];
  const project = names.includes(chosen) ? chosen : names[0];
  return (
    <Page title={title} className="space-y-5 pb-16">
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="space-y-1">
          <Heading>{title}</Heading>
          <p className="text-muted text-sm">{about}</p>
        </div>
        {names.length > 1 && (
          <Picker
            label="Project"
            options={names}
            value={project ?? ''}
            onChange={(name) => address.set({ project: name, show: '', version: '' })}
          />
        )}
      </div>
      {project ? (
        <Fragment key={project}>{children(project)}</Fragment>
      ) : (
        <Pending what="the projects" error={error} retry={refetch} />
      )}
    </Page>
  );
}
