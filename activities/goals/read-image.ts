import { CountersignError } from '@countersign/workflows/protocol/errors';
import { formOf } from '@countersign/workflows/rules/file-form';
import { eventsOf } from '@countersign/workflows/rules/story';
import { getBlob } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import { type Caller, requireRight } from '../people/actor';
import { requireUnpurged } from '../retention/purged';
import { findGoal } from './lock-goal';

/** How each kind of file starts, in hexadecimal. */
const signatures = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

/** An image that one of this Goal's Artifacts keeps for showing. Its type is always an image's. */
export async function readGoalImage(
  { db, actor }: Pick<Caller, 'db' | 'actor'>,
  goalId: string,
  digest: string,
): Promise<{ bytes: Buffer; type: string }> {
  const goal = await findGoal(db, goalId);
  requireRight(actor, 'read', goal.project);
  requireUnpurged(goal);
  const paths = eventsOf(await readStory(db, goalId, ['artifact.published']), 'artifact.published')
    .flatMap(({ content }) => content.previews ?? [])
    .filter(
      ({ path, before, after }) => formOf(path) === 'image' && [before, after].includes(digest),
    )
    .map(({ path }) => path);
  const missing = new CountersignError('not_found', `The Goal ${goalId} has no such image.`);
  if (paths.length === 0) throw missing;
  const bytes = await getBlob(db, digest);
  const start = bytes.toString('hex', 0, 12);
  const [type] = Object.entries(signatures).find(([, signature]) => signature.test(start)) ?? [];
  if (type) return { bytes, type };
  if (paths.some((path) => /\.svg$/i.test(path))) return { bytes, type: 'image/svg+xml' };
  throw missing;
}
