import type { GoalView } from '@countersign/workflows/protocol/views';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Values } from '../pipeline/values';
import { Fact, Facts } from '../ui/facts';
import { Section } from '../ui/page';
import { gateKindLabels, gateStates } from '../ui/states';
import { Time } from '../ui/time';
import { Badge } from '../ui/tone';
import { Code, Untrusted } from '../ui/untrusted';
import { PatchDownload } from './patch-download';
import { ReplayCheck } from './replay';
import { BaseFacts, ListFact } from './scope-facts';
import { SpendMeters } from './spend';

function placeOf({ submission, contract }: GoalView, agent: string, index: number): string {
  if (agent === (contract?.reviewer ?? submission.reviewer)) return 'as reviewer';
  if (index < (submission.arena?.agents.length ?? 0)) return 'in the arena';
  return index > 0 ? 'as fallback' : '';
}

export function Particulars({ goal }: { goal: GoalView }): ReactNode {
  const { workspace, done, attach, risk, capabilities, connections } = goal.submission;
  const gates = [...goal.closedGates, ...goal.gates];
  return (
    <div className="space-y-6">
      <Section title="Spend">
        <SpendMeters spent={goal.spent} budget={goal.budget} />
      </Section>
      <Section
        title="Agents"
        aside={
          goal.shortlist && (
            <a href="#shortlist" className="link">
              Why these
            </a>
          )
        }
      >
        {goal.agents.length === 0 && (
          <p className="text-muted text-sm">
            {goal.outcome ? 'None was started.' : 'Not chosen yet.'}
          </p>
        )}
        <ol className="space-y-2 text-sm">
          {goal.agents.map(({ name, description }, index) => (
            <li key={name}>
              <Link
                href={`/agents?project=${goal.project}#agent-${name}`}
                prefetch={false}
                className="font-medium hover:underline"
              >
                {name}
              </Link>{' '}
              <span className="text-muted">{placeOf(goal, name, index)}</span>
              {description && (
                <p className="text-muted">
                  <Untrusted>{description}</Untrusted>
                </p>
              )}
            </li>
          ))}
        </ol>
      </Section>
      {goal.origin && Object.keys(goal.origin.inputs).length > 0 && (
        <Section title="Inputs">
          <Values of={goal.origin.inputs} />
        </Section>
      )}
      {gates.length > 0 && (
        <Section title="Gates">
          <ul className="space-y-1.5 text-sm">
            {gates.map(({ id, kind, status }) => (
              <li key={id} className="flex items-center justify-between gap-3">
                <Link href={`/gates/${id}`} prefetch={false} className="link">
                  {gateKindLabels[kind]} gate
                </Link>
                <Badge {...gateStates[status]} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Section title="Details">
        <Facts>
          <Fact label="Goal">
            <Code>{goal.id}</Code>
          </Fact>
          <Fact label="Project">{goal.project}</Fact>
          <Fact label="Risk">{risk}</Fact>
          {goal.deadlineAt && (
            <Fact label="Deadline">
              <Time at={goal.deadlineAt} format="short" />
            </Fact>
          )}
          <BaseFacts base={goal.base} />
          {workspace?.setup && (
            <Fact label="Setup">
              <Code>{workspace.setup}</Code>
            </Fact>
          )}
          <ListFact label="Checks" items={done.checks.map(({ run }) => run)} none="None" />
          <ListFact label="May write" items={workspace?.write ?? []} none="Any path" />
          <ListFact label="Hosts" items={workspace?.network ?? []} none="None listed" />
          {capabilities.length > 0 && <ListFact label="May use" items={capabilities} none="" />}
          {connections.length > 0 && <ListFact label="Connection" items={connections} none="" />}
          {attach.length > 0 && (
            <ListFact label="Attached" items={attach.map(({ name }) => name)} none="" />
          )}
        </Facts>
      </Section>
      <Section title="Check it yourself">
        <PatchDownload goal={goal} />
        <ReplayCheck id={goal.id} />
      </Section>
    </div>
  );
}
