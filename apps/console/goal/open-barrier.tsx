import type { ArenaView } from '@countersign/workflows/protocol/arena-views';
import type { GoalView, TurnView } from '@countersign/workflows/protocol/views';
import type { ReactNode } from 'react';
import { barrierLabels } from '../arena/wording';
import { turnStates } from '../ui/states';
import { Time, TimeLeft } from '../ui/time';
import { type State, ToneIcon } from '../ui/tone';

type Barrier = ArenaView['barriers'][number];

function seatState(agent: string, barrier: Barrier, turns: TurnView[]): State {
  const turn = turns.findLast((candidate) => candidate.agent === agent);
  if (turn?.duty.kind === 'trial' && turn.endedAt === null)
    return { tone: 'active', label: 'Making its trial' };
  if (barrier.answered.includes(agent)) return { tone: 'good', label: 'Answered' };
  return turn?.duty.kind === barrier.kind
    ? turnStates[turn.status]
    : { tone: 'plain', label: 'No answer yet' };
}

/** Who has answered, and until when the others may. */
export function OpenBarrier({ goal: { arena, turns, outcome } }: { goal: GoalView }): ReactNode {
  const barrier = arena?.barriers.find(({ closedBy }) => closedBy === null);
  if (!barrier || outcome) return null;
  const { kind, asked, answered, deadlineAt } = barrier;
  return (
    <section aria-label="The open barrier" className="panel space-y-2 p-3 text-sm sm:px-4">
      <div className="flex flex-wrap justify-between gap-x-3">
        <h2 className="font-semibold">
          Waiting for {barrierLabels[kind]}: {answered.length} of {asked.length} have answered
        </h2>
        <p className="text-muted">
          Closes by <Time at={deadlineAt} format="short" /> · <TimeLeft until={deadlineAt} />
        </p>
      </div>
      <ul className="flex flex-wrap gap-x-6 gap-y-1">
        {asked.map((agent) => {
          const { tone, label } = seatState(agent, barrier, turns);
          return (
            <li key={agent} className="flex items-center gap-1.5">
              <ToneIcon tone={tone} className="size-3.5" />
              <span className="font-medium">{agent}</span>
              <span className="text-muted">{label}</span>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
