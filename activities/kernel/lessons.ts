import type { EntryOf } from '@countersign/workflows/protocol/kernel-record';
import { commitsIn } from '@countersign/workflows/rules/commits';
import { readStory } from '../ledger/chain';
import { learnRequest } from '../search/learn';
import { readKernelRecords } from './seal-records';
import type { Session } from './session';

type Learner = Pick<Session, 'dependencies' | 'request' | 'foundBy'>;

export function noteHits(
  foundBy: Session['foundBy'],
  { query, hits }: Pick<EntryOf<'searched'>, 'query' | 'hits'>,
): void {
  for (const { id, neededBy } of hits) if (!neededBy) foundBy.set(id, query.query);
}

/** Teaches search the requests that led to these capabilities, now that they have worked. */
export async function learnFrom(learner: Learner, used: string[]): Promise<void> {
  const { dependencies, foundBy } = learner;
  if (learner.request.blind) return;
  const { project } = learner.request.goal.submission;
  for (const capability of used) {
    const request = foundBy.get(capability);
    if (request === undefined) continue;
    foundBy.delete(capability);
    await learnRequest(dependencies.db, { project, capability, request }).catch((error) =>
      dependencies.log.warn({ err: error }, 'Search could not learn a request'),
    );
  }
}

/** A commit that awaited people worked only after its turn had ended. */
export async function learnFromLastTurn({ dependencies, request }: Learner): Promise<void> {
  const { db } = dependencies;
  const { goalId, turn } = request.lease;
  if (request.readsOnly) return;
  const last = await db.turn.findFirst({
    where: { goalId, number: { lt: turn }, duty: { equals: { kind: 'write' } } },
    orderBy: { number: 'desc' },
    select: { number: true },
  });
  if (!last) return;
  const records = (await readKernelRecords(db, goalId)).filter((each) => each.turn === last.number);
  if (records.length === 0) return;
  const commits = commitsIn(await readStory(db, goalId));
  const done = commits.filter(({ progress }) => progress.state === 'done').map(({ id }) => id);
  for (const record of records) {
    const learner: Learner = { dependencies, request, foundBy: new Map() };
    for (const entry of await record.entries()) {
      if (entry.kind === 'searched') noteHits(learner.foundBy, entry);
      if (entry.kind !== 'committed' || !done.includes(entry.commit ?? '')) continue;
      await learnFrom(learner, entry.capabilities);
    }
  }
}
