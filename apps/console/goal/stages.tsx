import type { GoalView } from '@countersign/workflows/protocol/views';
import { CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, ToneIcon } from '../ui/tone';
import { stageState, stagesOf } from './stage-states';

const bars: Record<Tone, string> = {
  plain: 'bg-line-strong',
  good: 'bg-good',
  bad: 'bg-bad',
  waiting: 'bg-waiting',
  active: 'bg-accent motion-safe:animate-pulse',
};

export function Stages({ goal }: { goal: GoalView }): ReactNode {
  return (
    <ol
      aria-label="Stages"
      className="panel grid grid-cols-3 gap-x-2 gap-y-4 p-3 sm:p-4 md:grid-cols-6 xl:auto-cols-fr xl:grid-flow-col xl:grid-cols-none"
    >
      {stagesOf(goal).map((stage) => {
        const state = stageState(goal, stage);
        return (
          <li
            key={stage}
            aria-current={goal.outcome === null && stage === goal.stage ? 'step' : undefined}
          >
            <div
              className={`mb-2 h-0.75 rounded-full transition-colors ${state ? bars[state.tone] : 'bg-line'}`}
            />
            <p
              className={`flex items-center gap-1.5 whitespace-nowrap font-medium text-sm capitalize ${state ? '' : 'text-muted'}`}
            >
              {state ? (
                <ToneIcon tone={state.tone} className="size-3.5" />
              ) : (
                <CircleDashed className="size-3.5" />
              )}
              {stage}
            </p>
            <p className="pl-5 text-muted text-xs">
              {state?.label ?? (goal.outcome ? 'Not reached' : 'Not yet')}
            </p>
          </li>
        );
      })}
    </ol>
  );
}
