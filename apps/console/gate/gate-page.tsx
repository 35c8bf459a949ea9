'use client';

import type { GateView } from '@countersign/workflows/protocol/views';
import { stepsIn } from '@countersign/workflows/rules/step-wording';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { lazy, type ReactNode, Suspense } from 'react';
import { OpenDissent } from '../arena/objections';
import { useApi } from '../client/api';
import { Diff } from '../diff/diff';
import { EvidenceList } from '../evidence/evidence-list';
import { OverrideNotice } from '../evidence/ruling';
import { ReviewList } from '../team/review-list';
import { AgentWord } from '../ui/agent-word';
import { Page, Section } from '../ui/page';
import { Pending, PendingPage } from '../ui/pending';
import { Aftermath } from './aftermath';
import { Asked } from './asked';
import { Ballot } from './ballot';
import { Decision } from './decision';
import { Header } from './header';
import { Particulars } from './particulars';
import { Request } from './request';
import { SinceEarlier } from './since-earlier';
import { Steps } from './steps';

// Most gates need neither.
const SelectPage = lazy(async () => ({
  default: (await import('../arena/select-page')).SelectPage,
}));
const DefinitionDiff = lazy(async () => ({
  default: (await import('./definition-diff')).DefinitionDiff,
}));

const footOfPhone =
  'max-lg:sticky max-lg:bottom-0 max-lg:z-20 max-lg:order-2 max-lg:-mx-4 max-lg:mt-auto max-lg:rounded-none max-lg:border-x-0 max-lg:border-b-0 max-lg:px-4 max-lg:shadow-[0_-4px_12px_#0000000f] sm:max-lg:-mx-6 sm:max-lg:px-6';

const staysInView =
  'lg:sticky lg:top-4 lg:-m-1 lg:max-h-[calc(100dvh-1rem)] lg:overflow-y-auto lg:p-1';

function diffTitle({ request }: GateView): string {
  if (!('plan' in request) || request.plan.send) return 'The work so far';
  return request.plan.steps.every((step) => step.undo) ? 'The change to be undone' : 'The change';
}

function Grounds({ gate }: { gate: GateView }): ReactNode {
  const { artifact, goal, request, supersedes } = gate;
  const since = supersedes && <SinceEarlier gate={gate} earlierId={supersedes} />;
  if (!goal) {
    return (
      <>
        {request.kind === 'change' && request.suggestion?.remedy.kind !== 'tool' && (
          <Suspense>
            <DefinitionDiff changes={request.changes} />
          </Suspense>
        )}
        {since}
      </>
    );
  }
  // While a plan has nothing to show but its inputs, the diff matters more.
  const stepsLead = gate.effects.length > 0 || stepsIn(request).some(({ preview }) => preview);
  return (
    <>
      <OpenDissent dissent={gate.dissent} />
      <Asked gate={gate} at="start" />
      <ReviewList
        reviews={gate.review ? [gate.review] : []}
        dissent={gate.dissent}
        latest={artifact?.digest}
      />
      {stepsLead && <Steps gate={gate} />}
      {since}
      {artifact && artifact.files.length > 0 && (
        <Diff
          key={artifact.digest}
          title={diffTitle(gate)}
          goalId={goal}
          artifact={artifact}
          gate={gate}
        />
      )}
      {!stepsLead && <Steps gate={gate} />}
      <EvidenceList
        goalId={goal}
        evidence={gate.evidence.filter(({ kind }) => kind !== 'summary')}
        latest={artifact?.digest}
      />
      {artifact?.summary.trim() && (
        <Section title="The agent’s summary">
          <AgentWord agent={artifact.agent}>{artifact.summary}</AgentWord>
        </Section>
      )}
      <Asked gate={gate} at="end" />
    </>
  );
}

export function GatePage({ id }: { id: string }): ReactNode {
  const { show } = useApi().gate;
  // Once its Goal is known, other Goals' events no longer refresh this page.
  const goal = useQueryClient().getQueryData(show.queryKey({ id }))?.goal;
  const { data: gate, error, refetch } = useQuery(show.queryOptions({ id }, { meta: { goal } }));
  if (!gate) return <PendingPage what="the gate" error={error} retry={refetch} />;
  if (gate.request.kind === 'select' && gate.arena && gate.goal) {
    return (
      <Page title={gate.title}>
        <Header gate={gate} />
        <Suspense fallback={<Pending what="the Proposals" error={null} retry={refetch} />}>
          <SelectPage gate={gate} goalId={gate.goal} arena={gate.arena} request={gate.request} />
        </Suspense>
      </Page>
    );
  }
  // On a phone this is one column, and the decision sticks to the foot of the screen.
  return (
    <Page title={gate.title} className="lg:pb-16">
      <Header gate={gate} />
      <div className="flex flex-col gap-7 max-sm:min-h-[calc(100dvh-7rem)] lg:grid lg:grid-cols-[minmax(0,1fr)_19rem] lg:gap-x-8">
        <div className="space-y-3">
          <Aftermath gate={gate} />
          {gate.override && <OverrideNotice override={gate.override} />}
          <Request gate={gate} />
        </div>
        <div
          className={`max-lg:contents lg:row-span-2 lg:space-y-6 lg:self-start ${gate.cannotVote === null ? staysInView : ''}`}
        >
          <Decision gate={gate} className={footOfPhone}>
            {(voting) => <Ballot choices={gate.choices} options={gate.options} voting={voting} />}
          </Decision>
          <Particulars gate={gate} className="max-lg:order-1 max-lg:pb-6" />
        </div>
        <div className="min-w-0 space-y-7 max-lg:[&_:is(a,button)]:scroll-mb-32">
          <Grounds gate={gate} />
        </div>
      </div>
    </Page>
  );
}
