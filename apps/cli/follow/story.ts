import type { Duty } from '@countersign/workflows/protocol/duty';
import type { Stage } from '@countersign/workflows/protocol/goal';
import type { GoalView, TurnView } from '@countersign/workflows/protocol/views';
import { phaseOf } from '@countersign/workflows/rules/duty';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatCost, formatDuration, listed, plural } from '@countersign/workflows/rules/wording';
import { describeOpenBarrier } from '../render/arena';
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

  function activityOf(turn: TurnView, width: number): string[] {
    const fresh = turn.activityCount - (toldActivity.get(turn.number) ?? 0);
    toldActivity.set(turn.number, turn.activityCount);
    if (fresh <= 0) return [];
    const whose = width > 0 ? `${visibleLine(turn.agent).padEnd(width)} ` : '';
    const missed = fresh - turn.activity.length;
    return [
      ...(missed > 0 ? [`(${plural(missed, 'line')} not shown)`] : []),
      ...turn.activity.slice(-fresh).filter((line) => !isAnswer(turn, line)),
    ].map((line) => colors.dim(`           ${whose}│ ${visibleLine(line, 160)}`));
  }

  return {
    newLines(goal) {
      const told: string[] = [];
      const linesOf = (turn: TurnView): string[] => activityOf(turn, nameWidth(goal));
      for (const entry of goal.timeline.filter(({ sequence }) => sequence > toldSequence)) {
        // Activity has no time of its own, but belongs before whatever followed its turn.
        const ended = goal.turns.filter(({ endedAt }) => endedAt !== null && endedAt <= entry.at);
        told.push(...ended.flatMap(linesOf), renderEntry(entry, colors));
        toldSequence = entry.sequence;
      }
      told.push(...goal.turns.flatMap(linesOf));
      const hold = holdOf(goal);
      if (hold && hold !== toldHold) told.push(colors.yellow(`         … ${hold}`));
      toldHold = hold;
      return told;
    },
  };
}

/** A Proposal, Challenge, claim or review as JSON. The timeline tells it in words. */
function isAnswer({ duty }: TurnView, line: string): boolean {
  return phaseOf(duty) !== 'execute' && line.startsWith('{"');
}

/** In an arena several turns run at once, so each line starts with its agent's name. */
function nameWidth({ submission }: GoalView): number {
  return Math.max(0, ...(submission.arena?.agents ?? []).map((name) => name.length));
}

/** The pause that holds the Goal, or its turn's place in line. */
function holdOf({ paused, turns }: GoalView): string | null {
  if (paused) return visibleLine(paused.text, 700);
  return turns.find(({ waiting }) => waiting?.for === 'slot')?.waiting?.text ?? null;
}

const slowFreezeMs = 30_000;

const doing: Record<Stage, string> = {
  freeze: 'Freezing the Goal',
  propose: 'Gathering the Proposals',
  challenge: 'Gathering the Challenges',
  bid: 'Gathering the role claims',
  select: 'Preparing the choice',
  execute: 'Getting the agent ready',
  verify: 'Running the checks',
  review: 'Getting the reviewer ready',
  adopt: 'Preparing the gate',
  effect: 'Carrying out the decision',
  receipt: 'Signing the Receipt',
};

const atWork: Record<Duty['kind'], string> = {
  write: 'working',
  assist: 'working',
  review: 'reviewing',
  propose: 'proposing',
  trial: 'making a trial',
  challenge: 'challenging',
  bid: 'bidding',
};

function describeRunning({ turns }: GoalView): string | null {
  const running = turns.filter(({ status }) => status === 'running');
  if (!running[0]) return null;
  const names = listed(running.map(({ agent }) => visibleLine(agent)));
  return `${names} ${running.length > 1 ? 'are' : 'is'} ${atWork[running[0].duty.kind]}`;
}

/** One line on what is happening now, and what it has cost. */
export function describeNow(goal: GoalView, elapsedMs: number): string {
  const what = describeRunning(goal) ?? holdOf(goal) ?? doing[goal.stage];
  const barrier = goal.arena && describeOpenBarrier(goal.arena);
  const elapsed = formatDuration(Math.floor(elapsedMs / 1000) * 1000);
  const isSlow = goal.stage === 'freeze' && elapsedMs > slowFreezeMs;
  const aside = isSlow ? 'is a worker running? See: countersign status' : formatCost(goal.spent);
  return [goal.cancelRequested ? 'Cancelling' : what, elapsed, aside, barrier]
    .filter(Boolean)
    .join(' · ');
}
