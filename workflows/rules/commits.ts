import type { CommitResult, Effect, Plan } from '../protocol/effect';
import type { Gate } from '../protocol/gate';
import { describeRefusal, type Progress, progressOf } from './progress';
import {
  decisionOn,
  effectsIn,
  gatesIn,
  landed,
  placeOf,
  type Story,
  standingEffects,
} from './story';

/** A plan that an agent committed. Its id is that of its `action` gate. */
export interface Commit {
  id: string;
  turn: number;
  agent: string;
  plan: Plan;
  progress: Progress;
  /** What came of its steps that write. */
  writes: Effect[];
  /** Those of them that landed and were not undone, latest first. */
  standing: Effect[];
}

const NOT_RUN = { status: 'not_run', detail: '', output: {} } as const;

export function isCommit({ request }: Pick<Gate, 'request'>): boolean {
  return request.kind === 'action' && request.commit !== undefined;
}

/** Oldest first, which is the order in which they are carried out. */
export function commitsIn(story: Story): Commit[] {
  const writes = effectsIn(story).filter(({ step }) => !step.readOnly);
  const standing = standingEffects(story);
  return gatesIn(story).flatMap(({ id, request }) => {
    if (request.kind !== 'action' || !request.commit) return [];
    return {
      id,
      turn: request.commit.turn,
      agent: request.commit.agent,
      plan: request.plan,
      progress: progressOf(story, id, request.plan),
      writes: writes.filter(({ gate }) => gate === id),
      standing: standing.filter(({ gate }) => gate === id),
    };
  });
}

export function isPending({ progress }: Commit): boolean {
  return progress.state === 'asking' || progress.state === 'ready';
}

/** Whether it changed something, and all of that has been taken back. */
export function wasReverted({ writes, standing }: Commit): boolean {
  const done = writes.filter(({ status, step }) => status !== 'failed' && !step.undo);
  return done.length > 0 && done.every(landed) && standing.length === 0;
}

/** What the agent is told of one of the Goal's `commits`. */
export function resultOf(story: Story, commits: Commit[], commit: Commit): CommitResult {
  const { id, plan, standing } = commit;
  const effects = new Map(effectsIn(story).map((effect) => [placeOf(effect), effect]));
  const revertible =
    !isPending(commit) && standing.length > 0 && standing.every(({ step }) => step.reversible);
  return {
    commit: id,
    ...statusOf(commit, commits.find(isPending), revertible),
    comments: commentsOn(story, id),
    steps: plan.steps.map(({ capability, consequence }, index) => {
      const effect = effects.get(placeOf({ gate: id, index }));
      const { status, detail, output } = effect ?? NOT_RUN;
      return { capability, consequence, status, detail, output };
    }),
    revertible,
  };
}

function statusOf(
  commit: Commit,
  first: Commit | undefined,
  revertible: boolean,
): Pick<CommitResult, 'status' | 'reason'> {
  const { id, progress, writes } = commit;
  switch (progress.state) {
    case 'asking': {
      const what = progress.gate === id ? 'it' : 'whether a step of unknown outcome happened';
      return { status: 'awaiting_approval', reason: `People have yet to decide ${what}.` };
    }
    case 'ready': {
      if (first?.progress.state !== 'asking') return { status: 'in_progress', reason: null };
      const reason = `It is approved, and runs after the commit ${first.id}, which awaits people.`;
      return { status: 'awaiting_approval', reason };
    }
    case 'done':
      return { status: 'done', reason: wasReverted(commit) ? 'It has since been reverted.' : null };
    case 'declined': {
      const status = progress.decision.status === 'expired' ? 'expired' : 'rejected';
      return { status, reason: describeRefusal(progress.decision) };
    }
    case 'stopped': {
      const offer = revertible ? ` To take back the steps before it, revert ${id}.` : '';
      const reason = progress.reason + offer;
      if (progress.effect?.status === 'unknown') return { status: 'unknown', reason };
      if (writes.some(landed)) return { status: 'partial', reason };
      return { status: progress.effect ? 'failed' : 'rejected', reason };
    }
  }
}

/** From the plan's own gate, and from those about its steps. A rejection of it is in the reason. */
function commentsOn(story: Story, commit: string): CommitResult['comments'] {
  return gatesIn(story)
    .filter(({ id, request }) => (request.kind === 'unknown' ? request.gate : id) === commit)
    .flatMap(({ id }) =>
      (decisionOn(story, id)?.votes ?? []).filter(({ verb }) => id !== commit || verb !== 'reject'),
    )
    .filter(({ comment }) => comment !== '')
    .map(({ by, comment }) => ({ by: by.name, text: comment }));
}
