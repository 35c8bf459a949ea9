import { canonicalJson } from '@countersign/activities/ledger/digest';
import type { Submission } from '@countersign/workflows/protocol/goal';
import type { GoalView } from '@countersign/workflows/protocol/views';
import type { Api } from '../api/client';
import { note } from '../output';
import { colorsFor } from '../render/colors';
import type { PreparedGoal } from './prepare-goal';

/** Uploads the Goal's files, and answers the Goal as the service takes it. */
export async function uploadGoal(
  api: Api,
  { goal, attachments, dirty, notes }: PreparedGoal,
): Promise<Submission> {
  const upload = async (bytes: Buffer): Promise<string> =>
    (await api.blob.upload.mutate({ project: goal.project, base64: bytes.toString('base64') }))
      .digest;

  for (const text of notes) note(colorsFor(process.stderr).yellow(text));
  const submission: Submission = { ...goal, attach: [] };
  for (const { name, bytes } of attachments)
    submission.attach.push({ name, digest: await upload(bytes) });
  if (dirty) submission.dirty = { ...dirty, patch: await upload(dirty.patch) };
  return submission;
}

/** Uploads the Goal's files, and submits it. */
export async function sendGoal(
  api: Api,
  prepared: PreparedGoal,
  key: string | undefined,
): Promise<GoalView> {
  const submission = await uploadGoal(api, prepared);
  const submitted = await api.goal.submit.mutate({ goal: submission, key });
  // Compared as JSON, in which a field that is undefined and one that is absent are alike.
  if (key !== undefined && canonicalJson(submitted.submission) !== canonicalJson(submission)) {
    note(
      colorsFor(process.stderr).yellow(
        'This key was used for another Goal, so you get that one. For a new Goal, change --key.',
      ),
    );
  }
  return submitted;
}
