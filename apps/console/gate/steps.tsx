import type { Effect, Step } from '@countersign/workflows/protocol/effect';
import type { GateView } from '@countersign/workflows/protocol/views';
import { effectAt, stepsIn, traitsOf } from '@countersign/workflows/rules/step-wording';
import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { MailView, mailOf } from '../artifact/mail';
import { EffectOutcome } from '../evidence/effect-list';
import { Part, Section } from '../ui/page';
import { Segments } from '../ui/segments';
import { Code, Path, Untrusted } from '../ui/untrusted';
import { InputTable, LongText } from './input-table';

const padded = 'space-y-1.5 px-3 py-2.5';

function Traits({ step }: { step: Step }): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-4 text-sm">
      {traitsOf(step).map(({ text, warns }) => (
        <span
          key={text}
          className={`flex gap-1.5 ${warns ? 'font-medium text-waiting' : 'text-muted'}`}
        >
          {warns && <TriangleAlert className="mt-0.75 size-3.5 shrink-0" />}
          {text}
        </span>
      ))}
    </p>
  );
}

/** Each step in a sentence. */
export function Consequences({ steps }: { steps: Step[] }): ReactNode {
  const numbered = steps.map((step, index) => ({ step, number: index + 1 }));
  return (
    <ol className={steps.length > 1 ? 'list-decimal space-y-2 pl-5 marker:text-muted' : ''}>
      {numbered.map(({ step, number }) => (
        <li key={number} className="space-y-1">
          <p className="font-medium sm:text-[1rem]/6">
            <Untrusted>{step.consequence}</Untrusted>
          </p>
          <Traits step={step} />
        </li>
      ))}
    </ol>
  );
}

interface CardProps {
  step: Step;
  number: number;
  earlier: Step[];
  /** An agent's own plan has no diff and no checks, so none of it is folded away. */
  whole: boolean;
  /** `null` if the plan has ended without it. */
  effect: Effect | null | undefined;
}

const mailViews = [
  { id: 'mail', label: 'As it is sent' },
  { id: 'source', label: 'Source' },
] as const;

function StepCard({ step, number, earlier, whole, effect }: CardProps): ReactNode {
  const mail = mailOf(step);
  const [view, setView] = useState<(typeof mailViews)[number]['id']>('mail');
  const asMail = mail && view === 'mail';
  return (
    <li className="panel divide-y overflow-clip text-sm">
      <div className="bg-sunken px-3 py-2">
        <div className="flex flex-wrap items-baseline justify-between gap-x-3">
          <h3 className="font-semibold">
            Step {number}: <Untrusted>{step.action}</Untrusted>
          </h3>
          <span className="text-muted">
            <Code>{`${step.capability}@${step.major}`}</Code>
          </span>
        </div>
        <p className="text-muted">
          Target: <Path>{step.target}</Path>
        </p>
      </div>
      {effect !== undefined && (
        <Part className={padded} title="What came of it">
          {effect ? <EffectOutcome effect={effect} /> : <p>It was not run.</p>}
        </Part>
      )}
      {mail && (
        <div className="space-y-2 px-3 py-2.5">
          <Segments label="View" options={mailViews} value={view} onChange={setView} />
          {asMail && <MailView mail={mail} />}
        </div>
      )}
      {!asMail && step.preview && (
        <Part className={padded} title="Preview">
          <LongText mostLines={whole ? null : 80}>{step.preview}</LongText>
        </Part>
      )}
      {!asMail && (
        <Part
          className={padded}
          title={step.undo ? 'Inputs of the step that it takes back' : 'Inputs'}
        >
          <InputTable step={step} earlier={earlier} whole={whole} />
        </Part>
      )}
    </li>
  );
}

/** All that is signed about each step, and afterwards what came of it. */
export function Steps({ gate }: { gate: GateView }): ReactNode {
  const { request, effects, status, goalStatus } = gate;
  const steps = stepsIn(request);
  if (steps.length === 0) return null;
  const inDoubt = request.kind === 'unknown';
  const stopped = goalStatus === 'closed' || effects.some((effect) => effect.status === 'failed');
  const missing = status === 'approved' && stopped && !inDoubt ? null : undefined;
  const cards = steps.map((step, index) => ({
    step,
    number: (inDoubt ? request.index : index) + 1,
    earlier: steps.slice(0, index),
    effect: effectAt(effects, gate.id, index) ?? missing,
  }));
  return (
    <Section id="steps" title={inDoubt ? 'What was sent' : 'The plan'}>
      <ol className="space-y-3">
        {cards.map((card) => (
          <StepCard key={card.number} whole={request.kind !== 'adopt'} {...card} />
        ))}
      </ol>
    </Section>
  );
}
