import type { Act, Execution } from '@countersign/workflows/protocol/round';
import type { RoundView } from '@countersign/workflows/protocol/watch-views';
import { listed, plural } from '@countersign/workflows/rules/wording';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { Section } from '../ui/page';
import { Badge, type State } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';

const ACTS_AT_ONCE = 10;

const states: Record<Execution['status'], State> = {
  confirmed: { tone: 'good', label: 'Confirmed' },
  unverified: { tone: 'bad', label: 'Unverified' },
};

function describe(act: Act): string {
  if (act.kind === 'advise') return `Start the Playbook ${act.playbook} for ${act.object}`;
  if (act.kind === 'alarm') return `Alarm to ${act.channel}: ${act.text}`;
  const objects = listed(act.items.map(({ object }) => object));
  return `${act.kind === 'digest' ? 'Digest' : 'Report'} to ${act.channel} on ${objects}`;
}

/** Those that are not confirmed come first. */
export function Acts({ executions, dryRun }: RoundView): ReactNode {
  const [shown, setShown] = useState(ACTS_AT_ONCE);
  if (executions.length === 0) return null;
  const confirmed = executions.filter(({ status }) => status === 'confirmed');
  const ordered = [...executions.filter(({ status }) => status !== 'confirmed'), ...confirmed];
  return (
    <Section
      title={dryRun ? 'What it would do' : 'Acts'}
      aside={!dryRun && `${confirmed.length} of ${executions.length} confirmed`}
    >
      <ul className="panel divide-y text-sm">
        {ordered.slice(0, shown).map(({ act, status, detail, goal }) => (
          <li key={act.key} className="flex items-start gap-3 px-3 py-2.5 sm:px-4">
            <div className="min-w-0 grow">
              <Untrusted>{describe(act)}</Untrusted>
              <p className="text-muted">
                <Untrusted>{detail}</Untrusted>{' '}
                {goal && (
                  <Link href={`/goals/${goal}`} prefetch={false} className="link">
                    Open the Goal
                  </Link>
                )}
              </p>
            </div>
            {!dryRun && <Badge {...states[status]} />}
          </li>
        ))}
      </ul>
      {ordered.length > shown && (
        <Button size="small" onClick={() => setShown(shown * 5)}>
          Show more of the {plural(ordered.length, 'act')}
        </Button>
      )}
    </Section>
  );
}
