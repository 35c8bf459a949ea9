'use client';

import { useQuery } from '@tanstack/react-query';
import { BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { Empty } from '../../ui/empty';
import { Pending } from '../../ui/pending';
import { ProjectFrame } from '../definitions/project-frame';
import { ChannelRow } from './channel-row';
import { Deliveries, refreshEveryMs } from './deliveries';
import { SetUp } from './set-up';

export function ChannelsPage(): ReactNode {
  return (
    <ProjectFrame title="Channels" about="Where notifications go, and whether they got there.">
      {(project) => (
        <div className="space-y-8">
          <Channels project={project} />
          <Deliveries project={project} />
          <SetUp project={project} />
        </div>
      )}
    </ProjectFrame>
  );
}

function Channels({ project }: { project: string }): ReactNode {
  const { data, error, refetch } = useQuery(
    useApi().delivery.channels.queryOptions(undefined, { refetchInterval: refreshEveryMs }),
  );
  if (!data) return <Pending what="the channels" error={error} retry={refetch} />;
  const channels = data.filter((channel) => channel.project === project);
  if (channels.length === 0) {
    return (
      <Empty icon={BellOff} title="Nobody is notified">
        <p>Gates wait in the inbox until someone looks. Add email, Slack or a webhook below.</p>
      </Empty>
    );
  }
  return (
    <ul aria-label="Channels" className="panel divide-y">
      {channels.map((channel) => (
        <ChannelRow key={channel.name} channel={channel} />
      ))}
    </ul>
  );
}
