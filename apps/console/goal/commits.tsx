import type { GoalView } from '@countersign/workflows/protocol/views';
import { effectAt } from '@countersign/workflows/rules/step-wording';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { EffectItem } from '../evidence/effect-list';
import { Section } from '../ui/page';
import { commitStates } from '../ui/states';
import { Badge } from '../ui/tone';
import { Paragraph, Untrusted } from '../ui/untrusted';

interface Props {
  result: GoalView['commits'][number];
  number: number;
  effects: GoalView['effects'];
}

function Commit({ result, number, effects }: Props): ReactNode {
  const { commit, agent, turn, status, reason } = result;
  const steps = result.steps.map((step, index) => ({
    ...step,
    index,
    effect: effectAt(effects, commit, index),
  }));
  return (
    <div className="panel overflow-clip text-sm">
      <div className="border-b bg-sunken px-3 py-1.5 text-muted">
        <div className="flex items-center justify-between gap-3">
          <p>
            <Link href={`/gates/${commit}`} prefetch={false} className="link font-medium">
              Commit {number}
            </Link>{' '}
            by {agent}, in turn {turn}
          </p>
          <Badge {...commitStates[status]} />
        </div>
        {reason && <Paragraph>{reason}</Paragraph>}
      </div>
      <ol className="divide-y">
        {steps.map(({ index, consequence, effect }) =>
          effect ? (
            <EffectItem key={index} effect={effect} />
          ) : (
            <li key={index} className="flex items-start justify-between gap-3 px-3 py-2.5">
              <p className="min-w-0">
                <Untrusted>{consequence}</Untrusted>
              </p>
              <span className="shrink-0 text-muted">Not run</span>
            </li>
          ),
        )}
      </ol>
    </div>
  );
}

/** The plans that agents committed, and how far each has got. */
export function Commits({ goal: { commits, effects } }: { goal: GoalView }): ReactNode {
  if (commits.length === 0) return null;
  return (
    <Section title="Commits">
      {commits.map((result, index) => (
        <Commit key={result.commit} result={result} number={index + 1} effects={effects} />
      ))}
    </Section>
  );
}
