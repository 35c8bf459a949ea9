import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Submission } from '@countersign/workflows/protocol/goal';
import type { Cause, Origin } from '@countersign/workflows/protocol/playbook-origin';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { whyNot } from '@countersign/workflows/rules/rights';
import { refuseWhatCannotWork, storeGoal } from '../goals/submit-goal';
import { findActor } from '../people/actor';
import { submissionOf } from './goal-template';
import { readInputs } from './inputs';
import type { PlaybookInForce } from './read-playbooks';
import type { RunOrder } from './runs';

/** A Goal that is ready to be stored. */
export interface Launch {
  requester: Person;
  submission: Submission;
  origin: Origin;
}

/** Writes nothing. It throws `invalid` or `too_large` where the inputs are to blame. */
export async function prepareLaunch(
  tx: Transaction,
  found: PlaybookInForce,
  { run, order }: { run: string; order: RunOrder },
): Promise<Launch> {
  const { playbook, version: playbookVersion, digest } = found;
  const { cause, watch, attach } = order;
  const inputs = readInputs(playbook, order.inputs);
  const written = submissionOf(playbook, inputs);
  const own = written.attach.filter(({ name }) => !attach.some((other) => other.name === name));
  const submission = { ...written, attach: [...attach, ...own].slice(0, 100) };
  const requester = await requesterOf(tx, found, cause);
  await refuseWhatCannotWork(tx, submission);
  const about = { playbook: playbook.name, playbookVersion, digest, run, cause, watch, inputs };
  return { requester, submission, origin: { version: 1, ...about } };
}

export async function launch(
  tx: Transaction,
  { requester, submission, origin }: Launch,
): Promise<{ status: 'started'; goalId: string; reason: null; pending: true }> {
  const goalId = await storeGoal(tx, requester, submission, undefined, { origin });
  return { status: 'started', goalId, reason: null, pending: true };
}

/** Whoever asked, or for a trigger the Playbook's owner, with the rights that they have now. */
async function requesterOf(
  tx: Transaction,
  { playbook, ownerId }: PlaybookInForce,
  cause: Cause,
): Promise<Person> {
  const asker = cause.kind === 'person' ? cause.by : null;
  const actor = await findActor(tx, asker?.id ?? ownerId);
  if (actor && !whyNot(actor, 'operate', playbook.project)) return asker ?? actor.person;
  const lost = `may no longer submit Goals in the project "${playbook.project}"`;
  if (asker) throw new CountersignError('forbidden', `${asker.email}, who asked for it, ${lost}.`);
  const owner = await tx.user.findUnique({ where: { id: ownerId } });
  throw new CountersignError(
    'forbidden',
    `The Playbook's owner${owner ? `, ${owner.email},` : ''} ${lost}. An admin takes it over by applying it with any change.`,
  );
}
