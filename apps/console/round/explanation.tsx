import type { RoundView } from '@countersign/workflows/protocol/watch-views';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Section } from '../ui/page';
import { Badge } from '../ui/tone';
import { Paragraph, Sentence } from '../ui/untrusted';

export function Explanation({ explanation }: Pick<RoundView, 'explanation'>): ReactNode {
  if (!explanation) return null;
  const link = explanation.goal && (
    <Link href={`/goals/${explanation.goal}`} className="link">
      See its Goal
    </Link>
  );
  if (explanation.status !== 'given') {
    return (
      <Section title="Explanation">
        <p className="text-muted text-sm">
          {explanation.status === 'pending' ? 'Pending.' : 'None.'}{' '}
          <Sentence>{explanation.why}</Sentence> {link}
        </p>
      </Section>
    );
  }
  return (
    <Section title="Explanation" aside={<Badge tone="plain" label="Inference" />}>
      <div className="panel space-y-2 px-3 py-2.5 sm:px-4">
        <Paragraph className="text-sm">{explanation.text}</Paragraph>
        <p className="text-muted text-xs">
          The word of the agent {explanation.agent}. Nothing has checked it, and no decision rests
          on it. {link}
        </p>
      </div>
    </Section>
  );
}
