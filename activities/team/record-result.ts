import type { Transaction } from '@countersign/prisma/client';
import type { Review } from '@countersign/workflows/protocol/review';
import type { Answer, Turn } from '@countersign/workflows/protocol/turn';
import { evidenceOf, judgementOf } from '@countersign/workflows/rules/review';
import { artifactIn, frozenIn, workAfter } from '@countersign/workflows/rules/story';
import { handoffOf } from '@countersign/workflows/rules/team-brief';
import { readStory, record } from '../ledger/chain';

/** Publishes the Handoff or the Review that a turn ended in, if any. Hold the Goal's lock. */
export async function recordResult(tx: Transaction, goalId: string, turn: Turn): Promise<void> {
  const handoff = handoffOf(turn);
  if (handoff) await record(tx, goalId, turn.number, { type: 'handoff.made', content: handoff });
  if (turn.duty.kind === 'review' && turn.answer?.kind === 'review') {
    await recordReview(tx, goalId, turn, turn.answer);
  }
}

async function recordReview(
  tx: Transaction,
  goalId: string,
  { number, agent }: Turn,
  answer: Extract<Answer, { kind: 'review' }>,
): Promise<void> {
  const story = await readStory(tx, goalId);
  const artifact = artifactIn(story, workAfter(story));
  if (!artifact) throw new Error(`Turn ${number} had no Artifact to review`);
  const review: Review = {
    version: 1,
    agent,
    turn: number,
    artifact: artifact.digest,
    ...judgementOf(answer, frozenIn(story).content.submission.done.prefer),
  };
  await record(tx, goalId, number, { type: 'review.published', content: review });
  const evidence = evidenceOf(review, artifact.tree);
  await record(tx, goalId, `review-${number}`, { type: 'evidence.recorded', content: evidence });
}
