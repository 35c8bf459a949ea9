import type { Effect } from '@countersign/workflows/protocol/effect';
import { linkOf } from '@countersign/workflows/rules/step-wording';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Disclosure } from '../ui/disclosure';
import { Output } from '../ui/output';
import { Section } from '../ui/page';
import { effectState } from '../ui/states';
import { Badge } from '../ui/tone';
import { Code, Paragraph, Untrusted } from '../ui/untrusted';

/** It shows the whole address, so that nobody is led where they did not expect. */
export function OutsideLink({ url }: { url: string }): ReactNode {
  return (
    <a href={url} target="_blank" rel="noopener noreferrer nofollow" className="link">
      <Untrusted>{url}</Untrusted>
    </a>
  );
}

function Account({ effect }: { effect: Effect }): ReactNode {
  const url = linkOf(effect);
  return (
    <>
      <Paragraph className="text-muted">{effect.detail}</Paragraph>
      {effect.attempt > 1 && <p>This was attempt {effect.attempt}.</p>}
      {url && (
        <p>
          <OutsideLink url={url} />
        </p>
      )}
    </>
  );
}

export function EffectOutcome({ effect }: { effect: Effect }): ReactNode {
  return (
    <div className="flex flex-wrap items-start gap-x-3 gap-y-1">
      <Badge {...effectState(effect)} />
      <div className="min-w-0 flex-1 basis-64 space-y-1">
        <Account effect={effect} />
        {Object.keys(effect.output).length > 0 && (
          <Disclosure label="Its result">
            <Output label="Its result">{JSON.stringify(effect.output, null, 2)}</Output>
          </Disclosure>
        )}
      </div>
    </div>
  );
}

export function EffectItem({ effect }: { effect: Effect }): ReactNode {
  const { step, gate } = effect;
  return (
    <li className="break-inside-avoid space-y-1 px-3 py-2.5">
      <div className="flex items-start justify-between gap-3">
        <p className="min-w-0 font-medium first-letter:uppercase">
          <Link href={`/gates/${gate}`} prefetch={false} className="hover:underline">
            <Untrusted>{step.action}</Untrusted>
          </Link>{' '}
          <span className="ml-1 font-normal text-muted">
            <Code>{step.capability}</Code>
            {step.readOnly && ' · only read'}
          </span>
        </p>
        <Badge {...effectState(effect)} />
      </div>
      <Account effect={effect} />
    </li>
  );
}

export function EffectList({ effects }: { effects: Effect[] }): ReactNode {
  if (effects.length === 0) return null;
  return (
    <Section title="Effects">
      <ul className="panel divide-y text-sm">
        {effects.map((effect) => (
          <EffectItem key={`${effect.gate} ${effect.index} ${effect.attempt}`} effect={effect} />
        ))}
      </ul>
    </Section>
  );
}
