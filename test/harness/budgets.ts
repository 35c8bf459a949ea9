import { putObject } from '@countersign/activities/ledger/blobs';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { insertGoal } from './rows';

/** Puts a definition in force, with no admin and no gate. */
export async function define(db, document) {
  const definition = Definition.parse(document);
  const { project, kind, name } = definition;
  const digest = await putObject(db, definition);
  await db.definition.upsert({
    where: { project_kind_name: { project, kind, name } },
    create: { project, kind, name, digest },
    update: { digest },
  });
}

/** A Goal whose first turn waits to be let in, behind every one made before it. */
export async function queuedGoal(db, { agent = 'coder', turn = {}, ...goal } = {}) {
  const { id: goalId } = await insertGoal(db, goal);
  const queuedAt = new Date(await db.turn.count());
  await db.turn.create({ data: { goalId, number: 1, agent, held: true, queuedAt, ...turn } });
  return goalId;
}
