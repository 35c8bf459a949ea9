import { changeTo, storeChanges } from '@countersign/activities/definitions/store-changes';
import { lockAdminChain } from '@countersign/activities/ledger/chain';
import { createSecrets } from '@countersign/activities/secrets/secrets';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { freshDatabase } from './database';
import { callerWith } from './goal-at-gate';
import { HOOK_SECRET } from './hooks';

export type TriggerBench = Awaited<ReturnType<typeof triggerBench>>;

/** A database with an owner and no worker, and what a worker's chores need. */
export async function triggerBench() {
  const { db, drop } = await freshDatabase();
  const owner = await callerWith(db, 'admin', '*');
  const logged: unknown[] = [];
  const note = ({ err }) => logged.push(err);
  const tools = { db, secrets: createSecrets({ HOOK_SECRET }), log: { warn: note, error: note } };
  const apply = (definition: object) =>
    db.$transaction(async (tx) => {
      await lockAdminChain(tx);
      await storeChanges(tx, owner.actor.person.id, [
        await changeTo(tx, Definition.parse(definition)),
      ]);
    });
  await apply({ kind: 'agent', name: 'idle', adapter: 'command', command: ['true'] });
  const runsOf = (playbook: string) =>
    db.playbookRun.findMany({ where: { playbook }, orderBy: { sequence: 'asc' } });
  return { db, drop, owner, tools, logged, apply, runsOf };
}

/** A Watch whose one source takes rows such as `{ id, heat }` by webhook. */
export const pushedWatch = {
  kind: 'watch',
  name: 'rooms',
  sources: [
    {
      name: 'sensors',
      push: { verify: 'standard', secret: { env: 'HOOK_SECRET' } },
      record: { object: 'row.id' },
    },
  ],
  score: { heat: { weight: 1, value: 'record.data.heat' } },
  levels: { warm: 0.5 },
};
