import { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Playbook } from '@countersign/workflows/protocol/playbook';
import type { PlaybookDraft, SaveRequest } from '@countersign/workflows/protocol/playbook-views';
import { submittedIn } from '@countersign/workflows/rules/story';
import { findGoal } from '../goals/lock-goal';
import { readStory } from '../ledger/chain';
import { type Caller, requireRight } from '../people/actor';

export async function draftPlaybook(
  { db, actor }: Caller,
  { goal: id, name }: SaveRequest,
): Promise<PlaybookDraft> {
  const row = await findGoal(db, id);
  requireRight(actor, 'read', row.project);
  if (!row.outcome) throw new CountersignError('conflict', `The Goal ${id} has not ended.`);
  const { kind, version, project, dirty, ...goal } = submittedIn(await readStory(db, id)).content
    .submission;
  return {
    definition: Playbook.parse({ kind: 'playbook', project, name, goal: JsonObject.parse(goal) }),
    notes: [],
  };
}
