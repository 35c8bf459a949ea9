import type { Transaction } from '@countersign/prisma/client';
import { effectsIn } from '@countersign/workflows/rules/story';
import { readStory } from '../../ledger/chain';

/** Call as a Goal first closes: each pull request that it opened or updated is polled from then on. */
export async function trackPullRequests(tx: Transaction, goalId: string): Promise<void> {
  const data = effectsIn(await readStory(tx, goalId, ['effect.ended']))
    .filter(({ step, output }) => step.capability === 'github.pullRequest' && 'number' in output)
    .map(({ gate, index }) => ({ goalId, gateId: gate, index }));
  if (data.length > 0) await tx.trackedPullRequest.createMany({ data, skipDuplicates: true });
}
