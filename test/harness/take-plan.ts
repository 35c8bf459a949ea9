import { takeStep } from '@countersign/activities/effects/take-step';
import { castVote } from '@countersign/activities/gates/cast-vote';
import { readStory } from '@countersign/activities/ledger/chain';
import { effectsIn } from '@countersign/workflows/rules/story';

/** Approves a gate of a `kernelBench`, and takes its first step twice, as after a lost answer. */
export async function approveAndTake({ db, dependencies, admin, goalId }, gateId: string) {
  const { digest } = await db.gate.findUniqueOrThrow({ where: { id: gateId } });
  await castVote(admin, { id: gateId, digest, verb: 'approve', comment: '' });
  const input = { goalId, gateId, index: 0 };
  await takeStep(dependencies, input, new AbortController().signal);
  await takeStep(dependencies, input, new AbortController().signal);
  return effectsIn(await readStory(db, goalId)).findLast(({ gate }) => gate === gateId);
}
