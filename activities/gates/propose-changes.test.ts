import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, define } from '@countersign/test/harness/goal-at-gate';
import { governed } from '@countersign/test/harness/governed';
import { holding } from '@countersign/test/harness/people';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { beforeAll, expect, it } from 'vitest';
import { applyDefinitions, deleteDefinition } from '../definitions/change-definitions';
import { issueCredential } from '../people/credentials';
import { showGate } from './show-gate';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

const fourEyes = { name: 'four eyes', gates: ['change'] };
const agent = ({ project }, name, word = 'one') =>
  Definition.parse({ kind: 'agent', project, name, adapter: 'command', command: ['echo', word] });
const apply = ({ admin }, ...definitions) =>
  applyDefinitions(admin, { definitions, dryRun: false });
const agentsIn = ({ project }) => db.definition.count({ where: { project, kind: 'agent' } });

it('counts whoever minted the token that asked as a requester too', async () => {
  const house = await governed(db, fourEyes);
  const other = await callerWith(db, 'admin', house.project);
  const mintedById = house.admin.actor.person.id;
  const token = await issueCredential(db, 'token', other.actor.person.id, { mintedById });
  const [{ gate }] = await apply({ admin: await holding(db, token) }, agent(house, 'a'));

  await expect(house.vote(house.admin, gate.id)).rejects.toThrow('A token that you minted');
  await expect(house.vote(other, gate.id)).rejects.toThrow('self-approval');
});

it('changes nothing until someone else approves, and then all of it', async () => {
  const house = await governed(db, fourEyes);
  const [a, b] = await apply(house, agent(house, 'a'), agent(house, 'b'));
  const { id } = a.gate;
  expect(b.gate).toEqual(a.gate);
  expect((await apply(house, agent(house, 'a'), agent(house, 'b')))[0].gate.id).toBe(id);
  await expect(house.vote(house.admin, id)).rejects.toThrow('self-approval');
  expect(await agentsIn(house)).toBe(0);

  const approver = await house.approver();
  const commandFor = async (caller) =>
    (await showGate(caller, id)).request.changes[0].after.command;
  expect(await commandFor(approver)).toEqual(['echo', 'one']);
  expect(await commandFor(await callerWith(db, 'viewer', house.project))).toEqual(['echo']);
  await house.vote(approver, id);
  expect(await agentsIn(house)).toBe(2);

  const { gate } = await deleteDefinition(house.admin, agent(house, 'a'));
  expect(await agentsIn(house)).toBe(2);
  await house.vote(approver, gate.id);
  expect(await agentsIn(house)).toBe(1);
});

it('supersedes an older change to the same definition', async () => {
  const house = await governed(db, fourEyes);
  const [older] = await apply(house, agent(house, 'a'));
  const [other] = await apply(house, agent(house, 'b'));
  const [newer] = await apply(house, agent(house, 'a', 'two'));

  await expect(house.vote(await house.approver(), older.gate.id)).rejects.toThrow('superseded');
  expect(await showGate(house.admin, older.gate.id)).toMatchObject({
    goal: null,
    supersededBy: newer.gate.id,
  });
  expect((await showGate(house.admin, other.gate.id)).status).toBe('open');
});

it('is refused if the definitions moved, or the requester lost the right, meanwhile', async () => {
  const house = await governed(db, fourEyes);
  const approver = await house.approver();
  const [moved] = await apply(house, agent(house, 'a'), agent(house, 'b'));
  const [orphan] = await apply(house, agent(house, 'c'));
  await define(db, agent(house, 'b', 'two'));
  await db.membership.updateMany({
    where: { userId: house.admin.actor.person.id },
    data: { role: 'viewer' },
  });

  await expect(house.vote(approver, moved.gate.id)).rejects.toThrow('has changed since');
  await expect(house.vote(approver, orphan.gate.id)).rejects.toThrow('admin role');
  expect((await showGate(approver, moved.gate.id)).status).toBe('cancelled');
  expect(await agentsIn(house)).toBe(1);
});

it('applies at once what a rule allows, and names the rule', async () => {
  const house = await governed(db, { ...fourEyes, effect: 'allow' });

  expect((await apply(house, agent(house, 'a')))[0].gate).toBeUndefined();
  expect(await agentsIn(house)).toBe(1);
  const { id } = await db.gate.findFirstOrThrow({ where: { project: house.project } });
  expect((await showGate(house.admin, id)).rules).toMatchObject([{ rule: 'four eyes' }]);
});

it("refuses what a rule denies, and leaves the organization's admins a way out", async () => {
  const house = await governed(db, { ...fourEyes, effect: 'deny' });
  const [owner, second] = [await callerWith(db, 'admin', '*'), await callerWith(db, 'admin', '*')];
  const policy = { kind: 'policy', project: house.project, name: 'house' };
  await expect(apply({ admin: owner }, agent(house, 'a'))).rejects.toThrow('"four eyes"');
  await expect(deleteDefinition(house.admin, policy)).rejects.toThrow('denies');

  const { gate } = await deleteDefinition(owner, policy);
  await expect(house.vote(owner, gate.id)).rejects.toThrow('self-approval');
  await house.vote(second, gate.id);
  await apply(house, agent(house, 'a'));
  expect(await agentsIn(house)).toBe(1);
});
