import type { Step } from '@countersign/workflows/protocol/effect';
import type { GateView } from '@countersign/workflows/protocol/views';
import { cannotBeUndone } from '@countersign/workflows/rules/step-wording';
import { plural } from '@countersign/workflows/rules/wording';
import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AgentWord } from '../ui/agent-word';
import { Untrusted } from '../ui/untrusted';
import { Doubt } from './doubt';
import { Consequences } from './steps';

const STEPS_ON_A_PHONE = 2;

function Plan({ steps }: { steps: Step[] }): ReactNode {
  const [whole, setWhole] = useState(false);
  const rest = whole ? [] : steps.slice(STEPS_ON_A_PHONE);
  const lasting = rest.filter(cannotBeUndone).length;
  const destructive = rest.filter((step) => step.destructive).length;
  const cautions = [
    lasting > 0 && `${lasting} cannot be undone`,
    destructive > 0 && `${destructive} destructive`,
  ].filter(Boolean);
  return (
    <div className={whole ? '' : 'max-sm:[&>ol>li:nth-child(n+3)]:hidden'}>
      <Consequences steps={steps} />
      {rest.length > 0 && (
        <button
          type="button"
          className="min-h-6 text-left text-sm sm:hidden"
          onClick={() => setWhole(true)}
        >
          <span className="link">And {plural(rest.length, 'more step')}</span>
          {cautions.length > 0 && (
            <span className="font-medium text-waiting">: {cautions.join(', ')}</span>
          )}
        </button>
      )}
    </div>
  );
}

function Headline({ children }: { children: string }): ReactNode {
  return (
    <p className="font-medium sm:text-[1rem]/6">
      <Untrusted>{children}</Untrusted>
    </p>
  );
}

function Undoing({ children }: { children: string }): ReactNode {
  return <p className="text-muted text-sm">{children}</p>;
}

const SETS_WORK_GOING = 'The Goal can be cancelled, but what is spent cannot be taken back';

/** What approving does, and whether that can be undone. */
export function Subject({ gate: { request, headline } }: { gate: GateView }): ReactNode {
  switch (request.kind) {
    case 'adopt':
    case 'action':
      return <Plan steps={request.plan.steps} />;
    case 'unknown':
      return <Doubt request={request} />;
    case 'question':
      return (
        <>
          <AgentWord agent={request.agent} verb="asks">
            {request.question}
          </AgentWord>
          <Undoing>The agent goes on with your answer, which cannot be taken back</Undoing>
        </>
      );
    case 'select':
    case 'submit':
    case 'change': {
      const onlyDefines = request.kind === 'change' && request.suggestion?.remedy.kind !== 'tool';
      return (
        <>
          <Headline>{headline}</Headline>
          <Undoing>{onlyDefines ? 'Can be undone by another change' : SETS_WORK_GOING}</Undoing>
        </>
      );
    }
    case 'budget':
      return (
        <>
          <Headline>{headline}</Headline>
          <p className="flex gap-1.5 font-medium text-sm text-waiting">
            <TriangleAlert className="mt-0.75 size-3.5 shrink-0" />
            What is spent cannot be taken back
          </p>
        </>
      );
  }
}
