import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { Heading, Page } from '../../ui/page';
import { Pending } from '../../ui/pending';

interface Props {
  title: string;
  about: string;
  children(project: string): ReactNode;
}

/** A page about one of the projects that the viewer administers, with a choice if there is one. */
export function ProjectFrame({ title, about, children }: Props): ReactNode {
  const { data, error, refetch } = useQuery(useApi().project.list.queryOptions());
  const [chosen, setChosen] = useState(DEFAULT_PROJECT);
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
          <select
            aria-label="Project"
            className="field max-w-48"
            value={project}
            onChange={(event) => setChosen(event.target.value)}
          >
            {names.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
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
