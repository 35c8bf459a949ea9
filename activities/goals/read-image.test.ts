import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { expect, onTestFinished, test } from 'vitest';
import { putBlob } from '../ledger/blobs';
import { readStory, record } from '../ledger/chain';
import { withGoal } from './lock-goal';
import { readGoalImage } from './read-image';
import { readGoalText } from './show-goal';

test('an image is read only through its own Goal, by its readers, and by what it holds', async () => {
  const { db, drop } = await freshDatabase();
  onTestFinished(drop);
  const [{ admin, goalId }, other] = [await goalAtGate(db), await goalAtGate(db)];
  const [gif, page, text] = await Promise.all(
    ['GIF89a', '<html>', '# Text'].map((content) => putBlob(db, content)),
  );
  const previews = [
    { path: 'a.png', before: page, after: gif },
    { path: 'a.md', before: null, after: text },
  ];
  const [{ content }] = await readStory(db, goalId, ['artifact.published']);
  await withGoal(db, goalId, (tx) =>
    record(tx, goalId, 1, { type: 'artifact.published', content: { ...content, previews } }),
  );

  expect(await readGoalImage(admin, goalId, gif)).toMatchObject({ type: 'image/gif' });
  expect(await readGoalText(admin, goalId, text)).toBe('# Text');
  await expect(readGoalImage(admin, goalId, page)).rejects.toThrow('no such image');
  await expect(readGoalImage(admin, goalId, text)).rejects.toThrow('no such image');
  await expect(readGoalImage(admin, other.goalId, gif)).rejects.toThrow('no such image');
  const stranger = await callerWith(db, 'admin', 'elsewhere');
  await expect(readGoalImage(stranger, goalId, gif)).rejects.toThrow('viewer role');
});
