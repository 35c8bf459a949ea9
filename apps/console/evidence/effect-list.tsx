import type { Effect } from '@countersign/workflows/protocol/effect';
import type { ReactNode } from 'react';
import { Section } from '../ui/page';
import { effectStates } from '../ui/states';
import { Badge } from '../ui/tone';
import { Code, Paragraph } from '../ui/untrusted';

export function EffectList({ effects }: { effects: Effect[] }): ReactNode {
  if (effects.length === 0) return null;
  return (
    <Section title="Effects">
      <ul className="panel divide-y text-sm">
        {effects.map(({ gate, index, step, status, detail }) => (
          <li key={`${gate} ${index}`} className="break-inside-avoid space-y-1 px-3 py-2.5">
            <div className="flex items-start justify-between gap-3">
              <p className="font-medium first-letter:uppercase">
                {step.action}{' '}
                <span className="ml-1 font-normal text-muted">
                  <Code>{step.capability}</Code>
                </span>
              </p>
              <Badge {...effectStates[status]} />
            </div>
            <Paragraph className="text-muted">{detail}</Paragraph>
          </li>
        ))}
      </ul>
    </Section>
  );
}
