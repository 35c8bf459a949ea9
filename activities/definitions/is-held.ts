import type { Change } from '@countersign/workflows/protocol/gate';
import type { Caller } from '../people/actor';
import { factsOfChange } from '../policy/facts';
import { judge } from '../policy/judge';

/** Whether a rule would ask about these changes to the project, or deny them. */
export async function isHeld(
  { db, actor }: Caller,
  project: string,
  all: Change[],
): Promise<boolean> {
  const changes = all.filter((change) => change.project === project);
  const facts = factsOfChange({ project, by: actor.person, changes });
  return (await judge(db, { project, gate: 'change', facts })).effect !== 'allow';
}
