import type { Transaction } from '@countersign/prisma/client';
import { ProposeAnswer } from '@countersign/workflows/protocol/answers';
import type { Proposal } from '@countersign/workflows/protocol/arena';
import type { Capsule } from '@countersign/workflows/protocol/capsule';
import { roundIn, trialResultOf } from '@countersign/workflows/rules/barrier';
import { artifactIn, type Story } from '@countersign/workflows/rules/story';
import { getBlob } from '../ledger/blobs';

type ShownProposal = NonNullable<Capsule['proposals']>[number];

/** For all the diffs of one Capsule together. */
const DIFF_CHARACTERS = 36_000;

/**
 * Proposals as a Capsule shows them: with their trials and their Challenges, and without their
 * authors. `cut` is for the Capsule's own.
 */
export async function showProposals(
  db: Transaction,
  story: Story,
  proposals: Proposal[],
): Promise<{ proposals: ShownProposal[]; cut: string[] }> {
  const trials = proposals.filter(({ trial }) => trial !== null).length;
  const longest = Math.floor(DIFF_CHARACTERS / Math.max(trials, 1));
  const shown: ShownProposal[] = [];
  const cut: string[] = [];
  for (const proposal of proposals) {
    const artifact = artifactIn(story, proposal.trial);
    const diff = artifact ? (await getBlob(db, artifact.diff)).toString() : '';
    if (diff.length > longest || artifact?.diffCut) {
      cut.push(`the end of the diff of Proposal ${proposal.id}`);
    }
    shown.push(shownProposal(story, proposal, diff.slice(0, longest).toWellFormed()));
  }
  return { proposals: shown, cut };
}

function shownProposal(story: Story, proposal: Proposal, diff: string): ShownProposal {
  const { id, round } = proposal;
  const checks = trialResultOf(story, proposal)?.checks;
  return {
    // Parsing keeps the answer's own fields, and so leaves out all that points to the author.
    ...ProposeAnswer.parse(proposal),
    id,
    trial: checks
      ? { diff, checks: checks.map(({ name, after }) => ({ name, verdict: after })) }
      : null,
    challenges: roundIn(story, round)
      .challenges.filter((challenge) => challenge.proposal === id)
      .map(({ kind, about, claim }) => ({ kind, about, claim })),
  };
}
