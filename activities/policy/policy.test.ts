import { Definition } from '@countersign/workflows/protocol/definitions';
import { Submission } from '@countersign/workflows/protocol/goal';
import { Facts } from '@countersign/workflows/protocol/policy';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { freshDatabase, type TestDatabase } from '../../test/harness/database';
import { goalAtGate } from '../../test/harness/goal-at-gate';
import { applyDefinitions, deleteDefinition } from '../definitions/change-definitions';
import { listDefinitions } from '../definitions/read-definitions';
import { readDraft } from '../definitions/read-draft';
import { submitGoal } from '../goals/submit-goal';
import { readSettings } from '../settings/read-settings';
import { showSettings } from '../settings/show-settings';
import { judge } from './judge';
import { listPolicies } from './list-policies';
import { testPolicies } from './test-policies';

let database: TestDatabase;
const person = { id: 'user_1', email: 'ann@example.com', name: 'Ann', groups: [] };

beforeEach(async () => {
  database = await freshDatabase();
  await database.db.user.create({
    data: { id: person.id, email: person.email, name: person.name },
  });
});
afterEach(() => database.drop());

const as = (role, project = 'default') => ({
  db: database.db,
  publicUrl: 'http://127.0.0.1',
  actor: { person, roles: [{ project, role }] },
});
const owner = () => as('admin', '*');
const apply = (caller, ...documents) =>
  applyDefinitions(caller, {
    definitions: documents.map((it) => Definition.parse(it)),
    dryRun: false,
  });
const policy = (rule, more = {}) => ({
  kind: 'policy',
  name: 'house',
  rules: [{ name: 'the rule', gates: ['adopt'], effect: 'deny', ...rule }],
  ...more,
});
const adoptIn = (project) =>
  judge(database.db, {
    project,
    gate: 'adopt',
    facts: Facts.parse({ version: 1, gate: 'adopt', variables: {} }),
  });
const agent = { kind: 'agent', name: 'scribe', adapter: 'command', command: ['true'] };

test('a version rises with each change, and never starts again', async () => {
  await apply(owner(), policy({}));
  await apply(owner(), policy({}));
  await apply(owner(), policy({ reason: 'Frozen' }));
  expect(await adoptIn('default')).toMatchObject({
    rules: [{ policy: 'house', rule: 'the rule', ruleVersion: 2 }],
    reason: expect.stringContaining('denies this: Frozen.'),
  });

  await deleteDefinition(owner(), { kind: 'policy', project: 'default', name: 'house' });
  await apply(owner(), policy({}));

  const [{ versions }] = await listPolicies(as('viewer'), 'default');
  expect(versions.map(({ version, by }) => `${version} ${by}`)).toEqual(
    [3, 2, 1].map((version) => `${version} ann@example.com`),
  );
});

test("a policy governs its project, and a project's admin cannot undo the organization's", async () => {
  await apply(as('admin'), policy({}));
  expect((await adoptIn('web')).effect).toBe('ask');

  const wide = policy({}, { scope: 'organization' });
  await expect(apply(as('admin'), wide)).rejects.toThrow('admin of every project');
  await apply(owner(), wide);
  await apply(as('admin', 'web'), policy({ effect: 'allow' }, { project: 'web' }));

  expect(await adoptIn('web')).toMatchObject({
    effect: 'deny',
    rules: [{ policy: 'default/house' }],
  });
  await expect(apply(as('admin'), policy({ effect: 'allow' }))).rejects.toThrow('every project');
  await expect(
    deleteDefinition(as('admin'), { kind: 'policy', project: 'default', name: 'house' }),
  ).rejects.toThrow('every project');
});

test('what is out of reach or cannot work is refused, and nothing of it is stored', async () => {
  const budget = { kind: 'budget', name: 'cap', period: 'day', usd: 1 };
  for (const [document, message] of [
    [{ kind: 'settings', hosts: [] }, 'every project'],
    [{ ...budget, scope: 'organization' }, 'every project'],
    [{ ...budget, scope: 'project:web' }, '"web"'],
    [policy({ when: 'goal.rsik == "low"' }), 'policy house: rules[0].when:'],
    [policy({ gates: ['change'] }), 'leave a way out'],
    [{ kind: 'channel', name: 'mail', email: {} }, 'needs a connection with `smtp`'],
    [{ ...agent, name: 'other', provider: 'gone' }, 'the provider "gone"'],
    [agent, 'defined twice'],
  ]) {
    await expect(apply(as('admin'), agent, document)).rejects.toThrow(message);
  }
  expect(await database.db.definition.count()).toBe(0);
  await apply(as('admin'), policy({ gates: ['change'], when: 'change.names != ["policy/house"]' }));
  await expect(apply(as('admin'), agent)).rejects.toThrow('denies this');
});

test('a dry run makes no project', async () => {
  const definitions = [Definition.parse({ ...agent, project: 'web' })];

  await applyDefinitions(owner(), { definitions, dryRun: true });
  expect(await database.db.project.count({ where: { name: 'web' } })).toBe(0);
  await applyDefinitions(owner(), { definitions, dryRun: false });
  expect(await database.db.project.count({ where: { name: 'web' } })).toBe(1);
});

test('settings change only the fields that they name, and need a real time zone', async () => {
  await apply(owner(), { kind: 'settings', timezone: 'Asia/Tokyo' });
  await apply(owner(), { kind: 'settings', project: 'web', hosts: ['example.com'] });

  expect(await readSettings(database.db)).toMatchObject({
    timezone: 'Asia/Tokyo',
    hosts: ['example.com'],
  });
  await expect(
    deleteDefinition(owner(), { kind: 'settings', project: 'default', name: 'settings' }),
  ).rejects.toThrow('cannot be deleted');
  expect(() => apply(owner(), { kind: 'settings', timezone: 'Asia/Tokio' })).toThrow('time zone');
});

test('only admins see where secrets lie', async () => {
  const secret = { env: 'HIDDEN' };
  await apply(
    owner(),
    { ...agent, command: ['run', 'HIDDEN'], env: { A: 'HIDDEN' }, mounts: ['/HIDDEN'] },
    { kind: 'provider', name: 'local', api: 'openai', key: secret },
    { kind: 'channel', name: 'ops', webhook: { url: 'https://example.com/HIDDEN', secret } },
    { kind: 'settings', oidc: { issuer: 'https://example.com', clientId: 'HIDDEN' } },
  );
  const list = (caller, kind) => listDefinitions(caller, { kind, project: 'default' });

  for (const kind of ['agent', 'provider', 'settings']) {
    const seen = await list(as('approver'), kind);
    expect(seen).toHaveLength(1);
    expect(JSON.stringify(seen)).not.toContain('HIDDEN');
    expect(JSON.stringify(await list(owner(), kind))).toContain('HIDDEN');
  }
  expect(await showSettings(as('admin'))).not.toHaveProperty('oidc');
  await expect(list(as('approver'), 'channel')).rejects.toThrow('admin');
});

test("an operator's Goal reaches only what the settings list", async () => {
  const settings = { repositories: ['https://git.example.com/acme/*'], hosts: ['*.example.com'] };
  await apply(owner(), agent, { kind: 'settings', ...settings });
  const submit = (caller, more) =>
    submitGoal(caller, Submission.parse({ kind: 'goal', title: 'A Goal', ...more }));

  await submit(as('operator'), {
    workspace: { git: 'https://git.example.com/acme/app.git', network: ['Packages.example.com'] },
    adopt: [{ capability: 'git.branch' }],
  });
  for (const [more, advice] of [
    [{ workspace: { git: 'https://git.example.com/other/app' } }, '`repositories`'],
    [{ workspace: { network: ['packages.example.com:22'] } }, '`hosts`'],
    [{ workspace: { network: ['badexample.com'] } }, '`hosts`'],
    [{ adopt: [{ capability: 'git.apply' }] }, 'Use git.branch'],
    [{ adopt: [{ capability: 'files.export', with: { to: '/srv/out' } }] }, 'Leave `to` out'],
  ]) {
    await expect(submit(as('operator'), more)).rejects.toThrow(advice);
    await submit(as('admin'), more);
  }
  expect(await database.db.goal.count()).toBe(6);
});

test('a case fails on the wrong effect or the wrong rule, and testing stores nothing', async () => {
  const high = { gate: 'adopt', facts: { goal: { risk: 'high' } } };
  const tests = [
    { ...high, expect: 'deny', rule: 'the rule' },
    { ...high, expect: 'ask' },
    { gate: 'adopt', expect: 'ask', rule: 'the rule' },
  ];
  const policies = [Definition.parse(policy({ when: 'goal.risk == "high"' }, { tests }))];

  const report = await testPolicies(as('admin'), { policies, limit: 10 });

  expect([report.passed, ...report.cases.map(({ passed }) => passed)]).toEqual([
    false,
    true,
    false,
    false,
  ]);
  expect(await database.db.definition.count()).toBe(0);
  await expect(testPolicies(as('approver'), { policies: [], limit: 10 })).rejects.toThrow('admin');
});

test('a draft is credited only with the verdicts that it has a part in', async () => {
  const { gateId } = await goalAtGate(database.db);
  await apply(
    owner(),
    policy({ gates: ['select', 'adopt'], effect: 'ask', quorum: 2, when: 'goal.risk == "low"' }),
  );
  const changedBy = async (...drafts) => {
    const policies = drafts.map((draft) => Definition.parse(draft));
    const { changed } = await testPolicies(owner(), { policies, limit: 10 });
    return changed.map(({ id, after }) => [id, after.effect]);
  };

  expect(await changedBy()).toEqual([[gateId, 'ask']]);
  expect(await changedBy(policy({ when: 'false' }, { name: 'other' }))).toEqual([]);
  expect(await changedBy(policy({}, { name: 'other' }))).toEqual([[gateId, 'deny']]);
});

test("an editor's text gets its problems by line", () => {
  const text = `kind: policy
name: house
rules: [{ name: a, gates: [question], effect: allow }]
tests: [{ gate: adopt, facts: { goal: { rsik: high } }, expect: ask }]
---
kind: provider
name: local
api: openai
key: { file: ./key }`;

  expect(
    readDraft(owner().actor, text).problems.map(({ line, field }) => `${line} ${field}`),
  ).toEqual(['3 rules[0].gates', '4 tests[0].facts.goal.rsik', '9 key.file']);
});
