import type { Transaction } from '@countersign/prisma/client';
import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Duty } from '@countersign/workflows/protocol/duty';
import { WRITER } from '@countersign/workflows/protocol/member-names';
import { memberIn } from '@countersign/workflows/rules/contract';
import { contractedIn } from '@countersign/workflows/rules/dissent';
import {
  artifactIn,
  frozenIn,
  type Story,
  verificationOf,
  workAfter,
} from '@countersign/workflows/rules/story';
import {
  handoffsFor,
  missingHandoffs,
  reviewFailures,
  storyFor,
  type TeamDuty,
} from '@countersign/workflows/rules/team-brief';
import { showProposals } from '../arena/shown-proposal';
import { budgetLeft } from '../budgets/call-charges';
import { getBlob } from '../ledger/blobs';

const shownDiffBytes = 32 * 1024;

/**
 * The part of the story that a turn may know, and the Capsule's fields for its duty.
 * `failures` and `cut` add to the Capsule's own.
 */
export async function teamBrief(
  tx: Transaction,
  story: Story,
  { duty, agent }: { duty: Duty; agent: string },
): Promise<{ story: Story; capsule: Partial<Capsule> & Pick<Capsule, 'budgetLeft'> }> {
  if (duty.kind !== 'write' && duty.kind !== 'assist' && duty.kind !== 'review') {
    throw new Error(`A team has no duty to ${duty.kind}`);
  }
  const fields = duty.kind === 'review' ? await changeToReview(tx, story) : partOf(story, duty);
  const { usd, timeMs } = await budgetLeft(tx, frozenIn(story).content.id, agent);
  return {
    story: storyFor(story, duty),
    capsule: { ...(await proposalOf(tx, story)), ...fields, budgetLeft: { usd, timeMs } },
  };
}

function partOf(story: Story, duty: TeamDuty): Partial<Capsule> {
  const role = duty.kind === 'assist' ? duty.role : WRITER;
  const findings = duty.kind === 'write' ? reviewFailures(story) : [];
  const scope = memberIn(story, role)?.scope;
  const handoffs = handoffsFor(story, role);
  const failures = [...findings, ...missingHandoffs(story, role)];
  return {
    ...(scope && { scope }),
    ...(handoffs.length > 0 && { handoffs }),
    ...(failures.length > 0 && { failures }),
  };
}

/** Without its trial, which is the work that the checkout started from. */
async function proposalOf(tx: Transaction, story: Story): Promise<Partial<Capsule>> {
  const proposal = contractedIn(story)?.proposal;
  if (!proposal) return {};
  return { proposals: (await showProposals(tx, story, [{ ...proposal, trial: null }])).proposals };
}

async function changeToReview(tx: Transaction, story: Story): Promise<Partial<Capsule>> {
  const artifact = artifactIn(story, workAfter(story));
  if (!artifact) throw new Error('There is no Artifact to review');
  const diff = await getBlob(tx, artifact.diff);
  const checks = verificationOf(story, artifact.digest)?.checks ?? [];
  const isCut = artifact.diffCut || diff.length > shownDiffBytes;
  return {
    change: {
      diff: diff.subarray(0, shownDiffBytes).toString(),
      checks: checks.map(({ name, verdict }) => ({ name, verdict })),
    },
    ...(isCut && { cut: ['the end of the diff: read the changed files in the checkout'] }),
  };
}
