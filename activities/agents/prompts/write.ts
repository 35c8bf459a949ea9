import type { Capsule } from '@countersign/workflows/protocol/capsule';
import { paragraphs } from './markdown';

const proposal = `You are the writer. Carry out the Proposal below, which was selected. Where it \
conflicts with the task, the task wins. Say where you depart from it, and why.`;

const challenges = `Other agents challenged it. Meet each Challenge that is right, and say why you \
leave any other.`;

const handoffs = `The Handoffs are what other members found. Their files were discarded, so any \
change is yours to make. Check a finding before you rely on it.`;

const review = `An independent reviewer failed the work so far. Mend each finding that is right, \
and say why you leave any other.`;

/** Empty for an agent that works alone, since the task says it all. */
export function writePrompt(capsule: Capsule): string {
  const proposals = capsule.proposals ?? [];
  return paragraphs(
    proposals.length > 0 && proposal,
    proposals.some((each) => each.challenges.length > 0) && challenges,
    Boolean(capsule.handoffs?.length) && handoffs,
    capsule.failures.some(({ name }) => /^(the )?review\b/.test(name)) && review,
  );
}
