import type { Transaction } from '@countersign/prisma/client';
import type { Answer } from '@countersign/workflows/protocol/turn';
import { artifactTypeOf } from '@countersign/workflows/rules/contract';
import { record } from '../ledger/chain';
import type { Snapshot } from '../workspaces/workspaces';
import type { Assignment } from './attempt';
import type { Work } from './record-claims';

/** Answers the work as it now stands: a new Artifact, the earlier one, or `null` for the base. */
export async function publishWork(
  tx: Transaction,
  { goal, member, lease, artifact: earlier }: Assignment,
  snapshot: Snapshot | null,
  answer: Answer | null,
): Promise<Work> {
  const before = { artifact: earlier?.digest ?? null, tree: earlier?.tree ?? goal.base.tree };
  if (snapshot?.kind !== 'taken') return before;
  const { kind, ...change } = snapshot;
  const { tree } = change;
  const summary = summaryOf(answer);
  if (tree === goal.base.tree) return { artifact: null, tree };
  if (tree === earlier?.tree && summary === null) return before;

  const artifact = await record(tx, goal.id, `${lease.turn}/${lease.attempt}`, {
    type: 'artifact.published',
    content: {
      version: 1,
      type: artifactTypeOf(goal),
      agent: member.agent.name,
      turn: lease.turn,
      summary: summary ?? '',
      baseTree: goal.base.tree,
      ...change,
    },
  });
  return { artifact, tree };
}

function summaryOf(answer: Answer | null): string | null {
  if (answer?.kind === 'proposal') return answer.approach;
  return answer?.kind === 'done' ? answer.summary : null;
}
