'use client';

import { otherEffects } from '@countersign/workflows/rules/step-wording';
import { plural } from '@countersign/workflows/rules/wording';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { OpenDissent } from '../arena/objections';
import { useApi } from '../client/api';
import { Diff } from '../diff/diff';
import { EffectList } from '../evidence/effect-list';
import { EvidenceList } from '../evidence/evidence-list';
import { FrozenShortlist } from '../fit/lineup';
import { OriginWords } from '../pipeline/started-by';
import { ContractTerms } from '../team/contract-terms';
import { ReviewList } from '../team/review-list';
import { Heading, Page, Section } from '../ui/page';
import { PendingPage } from '../ui/pending';
import { goalState } from '../ui/states';
import { Ago } from '../ui/time';
import { Badge } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';
import { Actions } from './actions';
import { Brief } from './brief';
import { Commits } from './commits';
import { OpenBarrier } from './open-barrier';
import { Particulars } from './particulars';
import { Proposals } from './proposals';
import { Stages } from './stages';
import { Standing } from './standing';
import { Timeline } from './timeline';
import { Turns } from './turns';

export function GoalPage({ id }: { id: string }): ReactNode {
  const {
    data: goal,
    error,
    refetch,
  } = useQuery(useApi().goal.show.queryOptions({ id }, { meta: { goal: id } }));
  if (!goal) return <PendingPage what="the Goal" error={error} retry={refetch} />;
  const { artifact, submission, contract } = goal;
  return (
    <Page title={goal.title}>
      <header className="mb-5 flex flex-wrap items-end justify-between gap-3">
        <div className="min-w-0 flex-1 basis-80 space-y-2">
          <p className="flex flex-wrap items-center gap-x-2.5 text-muted text-sm">
            <Badge {...goalState(goal)} />
            <span>
              {goal.origin ? (
                <>
                  The Playbook <OriginWords origin={goal.origin} project={goal.project} /> ·
                </>
              ) : (
                <>
                  <Untrusted>{goal.requester.name}</Untrusted> asked
                </>
              )}{' '}
              <Ago at={goal.submittedAt} />
            </span>
            {artifact && artifact.files.length > 0 && (
              <a href="#diff" className="link">
                {plural(artifact.files.length, 'file')} changed
              </a>
            )}
          </p>
          <Heading className="line-clamp-3">
            <Untrusted>{goal.title}</Untrusted>
          </Heading>
        </div>
        <Actions goal={goal} />
      </header>
      <div className="mb-7 flex flex-col gap-3">
        <Standing goal={goal} />
        <Stages goal={goal} />
        <OpenBarrier goal={goal} />
      </div>
      <div className="grid grid-cols-1 gap-x-8 gap-y-7 lg:grid-cols-[minmax(0,1fr)_19rem] lg:grid-rows-[auto_1fr]">
        <div className="space-y-7">
          <Proposals goal={goal} />
          {contract?.proposal && (
            <Section title="The team">
              <ContractTerms contract={contract} handoffs={goal.handoffs} />
            </Section>
          )}
          <OpenDissent dissent={goal.dissent} />
          <ReviewList reviews={goal.reviews} dissent={goal.dissent} latest={artifact?.digest} />
          <Turns goalId={goal.id} turns={goal.turns} />
          <Timeline entries={goal.timeline} />
        </div>
        <div className="lg:row-span-2">
          <Particulars goal={goal} />
        </div>
        <div className="space-y-7">
          <Commits goal={goal} />
          <EffectList effects={otherEffects(goal)} />
          <EvidenceList
            goalId={goal.id}
            evidence={goal.evidence.filter(({ kind }) => kind !== 'summary')}
            latest={artifact?.digest}
          />
          <FrozenShortlist shortlist={goal.shortlist} />
          <Brief
            title={goal.title}
            brief={submission.brief}
            constraints={submission.constraints}
            prefer={submission.done.prefer}
          />
          {artifact && artifact.files.length > 0 && (
            <Diff key={artifact.digest} title="The change" goalId={goal.id} artifact={artifact} />
          )}
        </div>
      </div>
    </Page>
  );
}
