import type { Capsule } from '@countersign/workflows/protocol/capsule';
import { paragraphs } from './markdown';

const propose = `Propose how to do this task. Other agents are doing the same, unseen, and one \
Proposal will be selected after each has been challenged. Look at the files first. In \`approach\`, \
say what you would change, where, and why that way. State what you assume, what could go wrong, \
what you would need and deliver, and what would show that it works. Estimate honestly, and leave \
out what you do not know. Do not name yourself: Proposals are judged without their authors.`;

const withTrial = `Make the change too. The checks will be run on your files, and if you are \
selected they are delivered as they stand, so finish the work and describe what you really did.`;

const withoutTrial = 'Do not make the change yet. Any file that you change is discarded.';

const laterRound = `This is another round. None of the last round's Proposals, shown below, was \
selected, and people asked for changes. Answer what they said. You may build on any of those \
Proposals, but yours must stand by itself.`;

export function proposePrompt({ trial, proposals = [] }: Capsule): string {
  return paragraphs(propose, trial ? withTrial : withoutTrial, proposals.length > 0 && laterRound);
}
