'use client';

import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { useQuery } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useRights } from '../account/use-rights';
import { useApi } from '../client/api';
import { recall, remember } from '../client/storage';
import { Button, ButtonLink } from '../ui/button';
import { type Step, stepsOf } from './steps';

const HIDDEN = 'guide-hidden';

function StepRow({
  step,
  number,
  isNext,
}: {
  step: Step;
  number: number;
  isNext: boolean;
}): ReactNode {
  const { title, about, done, link } = step;
  const look = isNext
    ? 'border-transparent bg-accent-fill text-on-fill'
    : done
      ? 'border-good/25 bg-good-wash text-good'
      : 'border-line-strong text-muted';
  return (
    <li aria-current={isNext ? 'step' : undefined} className="flex gap-3 px-4 py-2.5">
      <span
        className={`mt-px flex size-5 shrink-0 items-center justify-center rounded-full border font-medium text-xs ${look}`}
      >
        {done ? <Check role="img" aria-label="Done" className="size-3" /> : number}
      </span>
      <div className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <div className={`min-w-0 flex-1 ${isNext ? 'basis-64' : ''}`}>
          <p className={done ? 'text-muted' : 'font-medium'}>{title}</p>
          {!done && (
            <p className={`text-muted text-sm ${isNext ? '' : 'max-sm:hidden'}`}>{about}</p>
          )}
        </div>
        {!done && link && (
          <ButtonLink href={link.href} prefetch={false} variant={isNext ? 'primary' : 'plain'}>
            {link.label}
          </ButtonLink>
        )}
      </div>
    </li>
  );
}

/** For whoever administers every project, until a Goal of the installation's own has a result. */
export function GettingStarted(): ReactNode {
  const [hidden, setHidden] = useState(() => recall(HIDDEN) !== null);
  const wanted = useRights()('administer', EVERY_PROJECT) && !hidden;
  const { data: guide } = useQuery(
    useApi().goal.guide.queryOptions(undefined, {
      enabled: ({ state }) => wanted && !state.data?.done,
    }),
  );
  if (!wanted || !guide || guide.done) return null;
  const steps = stepsOf(guide);
  // Someone who has gone on without the example is not sent back to it.
  const next = steps.findLastIndex(({ done }) => done) + 1;
  function hide(): void {
    remember(HIDDEN, 'yes');
    setHidden(true);
  }
  return (
    <section aria-label="Getting started" className="panel mb-6 overflow-clip">
      <div className="flex items-center gap-3 border-b bg-sunken py-1.5 pr-2 pl-4">
        <h2 className="font-semibold">Getting started</h2>
        <p className="grow text-muted text-sm tabular-nums">
          {steps.filter(({ done }) => done).length} of {steps.length}
        </p>
        <Button variant="quiet" size="small" aria-label="Hide the guide" onClick={hide}>
          Hide
        </Button>
      </div>
      <ol className="divide-y">
        {steps.map((step, index) => (
          <StepRow key={step.title} step={step} number={index + 1} isNext={index === next} />
        ))}
      </ol>
    </section>
  );
}
