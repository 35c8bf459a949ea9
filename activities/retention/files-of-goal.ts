import type { Transaction } from '@countersign/prisma/client';
import { SEND } from '@countersign/workflows/protocol/effect';
import { PURGEABLE_EVENT } from '@countersign/workflows/protocol/ledger';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { eventsOf, type Story, submittedIn, textsIn } from '@countersign/workflows/rules/story';
import { readKernelRecords } from '../kernel/seal-records';

/** All that a purge takes of a Goal: what agents were given, read and wrote. */
export async function filesOfGoal(db: Transaction, id: string, story: Story): Promise<Digest[]> {
  const { attach, dirty } = submittedIn(story).content.submission;
  const digests = [
    ...attach.map(({ digest }) => digest),
    dirty?.patch,
    ...textsIn(story),
    ...eventsOf(story, 'artifact.published').flatMap(({ content: { pack, previews = [] } }) => [
      pack,
      ...previews.flatMap(({ before, after }) => [before, after]),
    ]),
    ...eventsOf(story, 'capsule.sealed').map(({ link }) => link.content),
    ...eventsOf(story, 'kernel.recorded').map(({ content }) => content.entries),
    ...(await readsOf(db, id)),
    ...eventsOf(story, 'effect.ended').map(({ content: { step, output } }) =>
      step.capability === SEND ? output.reply : null,
    ),
  ];
  // A file may hold the very bytes of one of the chain's events.
  const events = story.filter(({ type }) => type !== PURGEABLE_EVENT);
  const kept = new Set(events.map(({ link }) => link.content));
  return [...new Set(digests)]
    .filter((digest) => typeof digest === 'string')
    .filter((digest) => !kept.has(digest));
}

async function readsOf(db: Transaction, goalId: string): Promise<Digest[]> {
  const outputs: Digest[] = [];
  for (const record of await readKernelRecords(db, goalId)) {
    for (const entry of await record.entries())
      if (entry.kind === 'read') outputs.push(entry.output);
  }
  return outputs;
}
