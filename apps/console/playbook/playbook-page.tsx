'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { polled } from '../client/polling';
import type { Address } from '../pipeline/addresses';
import { DefinitionSection } from '../pipeline/definition-section';
import { Header } from '../pipeline/header';
import { PauseButton, PausedNotice } from '../pipeline/pause';
import { Failure } from '../ui/labelled';
import { Nothing } from '../ui/nothing';
import { Page, Section } from '../ui/page';
import { PendingPage } from '../ui/pending';
import { Particulars } from './particulars';
import { RunForm } from './run-form';
import { RunHistory } from './run-history';
import { playbookState } from './wording';

export function PlaybookPage(address: Address): ReactNode {
  const {
    data: playbook,
    error,
    refetch,
  } = useQuery(useApi().playbook.show.queryOptions(address, polled));
  if (!playbook) {
    return <PendingPage what="the Playbook" among="Playbooks" error={error} retry={refetch} />;
  }
  const { name, paused, canRun } = playbook;
  return (
    <Page title={name}>
      <Header
        parent={{ href: '/playbooks', label: 'Playbooks' }}
        project={playbook.project}
        state={playbookState(playbook)}
        title={name}
        about={playbook.description}
      >
        {canRun && !paused && <PauseButton kind="playbook" {...address} />}
      </Header>
      <div className="mb-5 space-y-3 empty:hidden">
        <Failure error={error} />
        {paused && <PausedNotice kind="playbook" {...address} text={paused.text} />}
      </div>
      <div className="grid grid-cols-1 gap-x-8 gap-y-7 lg:grid-cols-[minmax(0,1fr)_19rem] lg:grid-rows-[auto_1fr]">
        <Section title="Run it">
          {canRun ? (
            <RunForm playbook={playbook} />
          ) : (
            <Nothing>To run it, ask an admin for the operator role in this project.</Nothing>
          )}
        </Section>
        <div className="lg:row-span-2">
          <Particulars playbook={playbook} />
        </div>
        <div className="space-y-7">
          <RunHistory {...address} />
          <DefinitionSection definition={playbook.definition} canEdit={playbook.canEdit} />
        </div>
      </div>
    </Page>
  );
}
