import { freshDatabase } from '@countersign/test/harness/database';
import { goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { Submission } from '@countersign/workflows/protocol/goal';
import { expect, it, onTestFinished } from 'vitest';
import { submitGoal } from './submit-goal';
import { uploadFile } from './upload-file';

it('attaches what was uploaded to the project, and no other content whose digest is known', async () => {
  const { db, drop } = await freshDatabase();
  onTestFinished(drop);
  const { admin, plan } = await goalAtGate(db);
  const submit = (digest) =>
    submitGoal(
      admin,
      Submission.parse({ kind: 'goal', title: 'Read', attach: [{ name: 'a', digest }] }),
    );

  await expect(submit(plan)).rejects.toThrow('not uploaded');
  expect(await submit(await uploadFile(admin, 'default', Buffer.from('mine')))).toMatch(/^goal_/);
});
