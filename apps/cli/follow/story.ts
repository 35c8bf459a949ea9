import type { Stage } from '@countersign/workflows/protocol/goal';
import type { GoalView, TurnView } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatCost, formatDuration, plural } from '@countersign/workflows/rules/wording';
import type { Colors } from '../render/colors';
import { renderEntry } from '../render/goal';

/** Tells a Goal's story as it unfolds, each line once. */
export interface Story {
  /** The lines that have not been told yet. */
  newLines(goal: GoalView): string[];
}

export function createStory(colors: Colors): Story {
  let toldSequence = -1;
  let toldHold: string | null = null;
  const toldActivity = new Map<number, number>();

  function activityOf(turn: TurnView): string[] {
    const fresh = turn.activityCount - (toldActivity.get(turn.number) ?? 0);
    toldActivity.set(turn.number, turn.activityCount);
    if (fresh <= 0) return [];
    const missed = fresh - turn.activity.length;
    return [
      ...(missed > 0 ? [`(${plural(missed, 'line')} not shown)`] : []),
      ...turn.activity.slice(-fresh),
    ].map((line) => colors.dim(`           │ ${visibleLine(line, 160)}`));
  }

  return {
    newLines(goal) {
      const told: string[] = [];
      for (const entry of goal.timeline.filter(({ sequence }) => sequence > toldSequence)) {
        // Activity has no time of its own, but belongs before whatever followed its turn.
        const ended = goal.turns.filter(({ endedAt }) => endedAt !== null && endedAt <= entry.at);
        told.push(...ended.flatMap(activityOf), renderEntry(entry, colors));
        toldSequence = entry.sequence;
      }
      told.push(...goal.turns.flatMap(activityOf));
      const hold = holdOf(goal);
      if (hold && hold !== toldHold) told.push(colors.yellow(`         … ${hold}`));
      toldHold = hold;
      return told;
    },
  };
}

/** The pause that holds the Goal, or its turn's place in line. */
function holdOf({ paused, turns }: GoalView): string | null {
  if (paused) return visibleLine(paused.text, 700);
  const wait = turns.at(-1)?.waiting;
  return wait?.for === 'slot' ? wait.text : null;
}

const slowFreezeMs = 30_000;

const doing: Record<Stage, string> = {
  freeze: 'Freezing the Goal',
  execute: 'Getting the agent ready',
  verify: 'Running the checks',
  adopt: 'Preparing the gate',
  effect: 'Carrying out the decision',
  receipt: 'Signing the Receipt',
};

/** One line on what is happening now, and what it has cost. */
export function describeNow(goal: GoalView, elapsedMs: number): string {
  const turn = goal.turns.findLast(({ status }) => status === 'running');
  const what = turn ? `${visibleLine(turn.agent)} is working` : (holdOf(goal) ?? doing[goal.stage]);
  const elapsed = formatDuration(Math.floor(elapsedMs / 1000) * 1000);
  const isSlow = goal.stage === 'freeze' && elapsedMs > slowFreezeMs;
  const aside = isSlow ? 'is a worker running? See: countersign status' : formatCost(goal.spent);
  return [goal.cancelRequested ? 'Cancelling' : what, elapsed, aside].join(' · ');
}
