import { startCertification } from '@countersign/activities/certification/start-certification';
import { testChannel } from '@countersign/activities/channels/resend';
import { closeRun } from '@countersign/activities/goals/close-run';
import { storeSuggestion } from '@countersign/activities/improvement/store-suggestion';
import { putBlob } from '@countersign/activities/ledger/blobs';
import { pause } from '@countersign/activities/pause/change-pause';
import { findActor } from '@countersign/activities/people/actor';
import { issueCredential } from '@countersign/activities/people/credentials';
import { hashPassword } from '@countersign/activities/people/password-hash';
import { createToken } from '@countersign/activities/people/tokens';
import { newId } from '@countersign/activities/service/ids';
import { findWatch } from '@countersign/activities/watches/find-watch';
import { pushToWatch } from '@countersign/activities/watches/push-to-watch';
import { closeRound } from '@countersign/activities/watches/rounds/close-round';
import { collectForRound } from '@countersign/activities/watches/rounds/collect-round';
import { decideRound } from '@countersign/activities/watches/rounds/decide-round';
import { openRound } from '@countersign/activities/watches/rounds/open-round';
import { consoleInProcess, origin } from '@countersign/test/harness/console-in-process';
import { freshDatabase } from '@countersign/test/harness/database';
import { define, goalAtGate, signer } from '@countersign/test/harness/goal-at-gate';
import { afterAll, expect, it } from 'vitest';
import { operations } from './rest/operations';
import { appRouter } from './router';

// All that is asked about lies in the project `acme`. The outsider is an admin of another.

const project = 'acme';
const { db, drop } = await freshDatabase();
afterAll(drop);
const { send, logged } = consoleInProcess(db);

async function user(role: string, place = project, more = {}) {
  const id = newId('user');
  const email = `${id}@${place === project ? project : 'elsewhere'}.example`.toLowerCase();
  const memberships = { create: { project: place, role } };
  await db.user.create({ data: { id, email, name: role, memberships, ...more } });
  return { id, email, db, actor: await findActor(db, id), publicUrl: origin };
}

async function tokenOf(holder, mintedById?: string) {
  return issueCredential(db, 'token', (await holder).id, { mintedById });
}

const owner = await user('admin', '*');
const tokens = {
  nobody: undefined,
  disabled: await tokenOf(user('admin', '*', { disabledAt: new Date() })),
  outsider: await tokenOf(user('admin', 'other')),
  viewer: await tokenOf(user('viewer')),
  operator: await tokenOf(user('operator')),
  approver: await tokenOf(user('approver')),
  borrowed: await tokenOf(user('admin'), owner.id),
  admin: await tokenOf(user('admin')),
  adminOfAll: await tokenOf(owner),
};

const admins = ['borrowed', 'admin', 'adminOfAll'];
const allowed = {
  anyone: Object.keys(tokens),
  signedIn: ['outsider', 'viewer', 'operator', 'approver', ...admins],
  viewer: ['viewer', 'operator', 'approver', ...admins],
  operator: ['operator', 'approver', ...admins],
  approver: ['approver', ...admins],
  anyAdmin: ['outsider', ...admins],
  admin: admins,
  adminOfAll: ['adminOfAll'],
};

const waiting = () => goalAtGate(db, { project });
const [open, closed] = [await waiting(), await waiting()];
const ending = { outcome: 'failed', reason: 'Ended for the test.' };
await closeRun(closed.dependencies, { goalId: closed.goalId, run: 0, ending });
await db.signingKey.create({ data: { id: signer.keyId, publicPem: signer.publicPem } });
await db.turn.create({ data: { goalId: open.goalId, number: 1, agent: 'a' } });

// An example, so that `a` stays the one agent that a Goal gets by default.
const agent = {
  kind: 'agent',
  project,
  name: 'b',
  example: true,
  adapter: 'command',
  command: ['true'],
};
const goal = { kind: 'goal', project, title: 'More' };
const rules = [{ name: 'never', gates: ['submit'], when: 'false', effect: 'deny' }];
const policy = { kind: 'policy', project, name: 'house', rules };
// No worker runs here, so nothing is ever sent.
const webhook = { url: `${origin}/hook`, secret: { env: 'UNSET' } };
await define(
  db,
  agent,
  policy,
  { kind: 'budget', project, name: 'cap', scope: `project:${project}`, period: 'day', usd: 9 },
  { kind: 'channel', project, name: 'ops', webhook },
  { kind: 'playbook', project, name: 'routine', goal: { title: 'Again' } },
);
const [delivery] = await testChannel(owner, { project, channel: 'ops' });
await pause(owner, { scope: 'agent:b', project, reason: '' });
const sources = [{ name: 'events', push: true, record: { object: 'row.id' } }];
await define(db, { kind: 'watch', project, name: 'events', sources, levels: { any: 0 } });
const watch = { project, name: 'events' };
const { round } = await pushToWatch(owner, { ...watch, rows: [{ id: 'a' }, { id: 'b' }] });
await openRound(db, round);
await collectForRound({ db }, { roundId: round, source: 'events' }, new AbortController().signal);
await decideRound({ db }, { roundId: round, failure: null });
await closeRound({ db }, round);
const password = 'a long enough password';
const passwordHash = await hashPassword(password);

const gate = async (more) => {
  const { gateId, digest } = await waiting();
  return { id: gateId, digest, ...more };
};
const link = async () => ({ code: await issueCredential(db, 'link', (await user('viewer')).id) });
const member = async (more = {}) => ({ email: (await user('viewer')).email, ...more });
const spare = async () => {
  await define(db, { ...agent, name: 'spare' });
  return { kind: 'agent', name: 'spare', project };
};

const suggestion = async () => {
  const { watchId } = await db.round.findUniqueOrThrow({ where: { id: round } });
  const { digest } = await db.definition.findFirstOrThrow({ where: { ...watch, kind: 'watch' } });
  const key = newId('suggestion');
  await storeSuggestion(
    db,
    { watchId, watch: await findWatch(db, watch), definition: digest },
    { key, gap: { kind: 'rejected', about: 'events/no_object', count: 3, text: 'No id.' } },
    { title: 'Draft', remedy: { kind: 'tool', title: 'Draft', brief: 'Convert.', agent: 'a' } },
  );
  return { id: (await db.suggestion.findFirstOrThrow({ where: { key } })).id };
};

const inPerson = { inPerson: true };
/** Its answer has rows of `acme`, which the outsider's must not. */
const lists = { lists: true };

/** For each route: the least role, and valid input. A function makes that anew after each use. */
const routes = {
  'agent.certificate': ['viewer', { project, name: 'b' }],
  'agent.certification': [
    'viewer',
    { id: await startCertification(owner, { project, name: 'b' }) },
  ],
  'agent.certify': ['operator', { project, name: 'b' }],
  'audit.export': ['anyAdmin', { cursor: await secondPiece() }, lists],
  'audit.list': ['anyAdmin', {}, lists],
  'audit.verify': ['adminOfAll'],
  'auth.link': ['signedIn', {}, inPerson],
  'auth.login': ['anyone', link],
  'auth.me': ['signedIn'],
  'auth.password': ['signedIn'],
  'auth.setPassword': ['signedIn', { password }, inPerson],
  'auth.signIn': ['anyone', link],
  'auth.signInWithPassword': [
    'anyone',
    { email: (await user('viewer', project, { passwordHash })).email, password },
  ],
  'auth.signOut': ['signedIn'],
  'blob.upload': ['operator', { project, base64: 'aGk=' }],
  'budget.days': ['signedIn'],
  'budget.list': ['signedIn', {}, lists],
  'budget.queue': ['signedIn', {}, lists],
  'catalog.list': ['viewer', { project }],
  'catalog.overview': ['viewer', { project }],
  'catalog.search': ['viewer', { project, query: 'make a branch' }],
  'catalog.searchBatch': ['viewer', { project, queries: ['make a branch'] }],
  'catalog.show': ['viewer', { project, id: 'git.branch' }],
  'decision.export': ['signedIn', {}, lists],
  'decision.list': ['signedIn', {}, lists],
  'definition.all': ['admin', { project }],
  'definition.apply': ['admin', { definitions: [agent] }],
  'definition.delete': ['admin', spare],
  'definition.list': ['viewer', { kind: 'agent', project }],
  'definition.read': [
    'anyAdmin',
    { text: '{ kind: agent, name: c, adapter: command, command: [ls] }' },
  ],
  'delivery.channels': ['anyAdmin', {}, lists],
  'delivery.list': ['anyAdmin', {}, lists],
  'delivery.resend': ['admin', { id: delivery.id }],
  'delivery.resendFailing': ['admin', { project }],
  'delivery.show': ['admin', { id: delivery.id }],
  'delivery.test': ['admin', { project, channel: 'ops' }],
  'fit.agent': ['viewer', { project, name: 'a' }],
  'fit.agents': ['viewer', { project }],
  'fit.order': ['viewer', { project }],
  'fit.rebuild': ['adminOfAll'],
  'fit.teams': ['viewer', { project }],
  'gate.inbox': ['signedIn', { at: open.gateId }],
  'gate.list': ['signedIn', { all: true }, lists],
  'gate.override': ['admin', () => gate({ reason: 'Nobody else is awake.' }), inPerson],
  'gate.show': ['viewer', { id: open.gateId }],
  'gate.snooze': ['approver', { id: open.gateId, until: null }, inPerson],
  'gate.vote': ['approver', () => gate({ verb: 'approve' }), inPerson],
  'goal.cancel': ['operator', async () => ({ id: (await waiting()).goalId })],
  'goal.list': ['signedIn', {}, lists],
  'goal.guide': ['adminOfAll'],
  // It is refused before a worker is asked.
  'goal.preflight': ['operator', { goal: { ...goal, agent: 'nobody' } }],
  'goal.read': ['signedIn', { text: 'kind: goal' }],
  'goal.replay': ['viewer', { id: open.goalId }],
  // Those who may are told that it left nothing to take back.
  'goal.revert': ['operator', { id: closed.goalId }, { status: 409 }],
  'goal.runAgain': [
    'operator',
    async () => ({
      id: (await send('POST', '/goals', { token: tokens.admin, body: { goal } })).body.id,
    }),
  ],
  'goal.show': ['viewer', { id: open.goalId }],
  'goal.submit': ['operator', { goal }],
  'goal.text': ['viewer', { id: open.goalId, digest: await putBlob(db, '') }],
  'insight.export': ['anyAdmin'],
  'insight.show': ['signedIn'],
  'lookup.find': ['signedIn', { query: 'count' }, lists],
  'pack.list': ['viewer', { project }],
  'pause.list': ['signedIn', {}, lists],
  'pause.resume': ['admin', { scope: `project:${project}` }],
  'pause.start': ['admin', { scope: 'agent:b', project }],
  'playbook.list': ['signedIn', {}, lists],
  'playbook.run': ['operator', { project, name: 'routine' }],
  'playbook.runs': ['viewer', { project, name: 'routine' }],
  'playbook.save': ['viewer', { goal: closed.goalId, name: 'saved' }],
  'playbook.show': ['viewer', { project, name: 'routine' }],
  'policy.list': ['viewer', { project }],
  'policy.test': ['anyAdmin', {}, lists],
  'project.add': ['adminOfAll', { name: 'new' }],
  'project.list': ['signedIn', {}, lists],
  'receipt.key': ['signedIn'],
  'receipt.show': ['viewer', { goal: closed.goalId }],
  'service.status': ['anyAdmin'],
  'settings.show': ['signedIn'],
  'suggestion.accept': ['operator', suggestion],
  'suggestion.dismiss': ['operator', suggestion],
  'suggestion.list': ['viewer', { project }],
  'token.create': ['signedIn', {}, inPerson],
  'token.list': ['anyAdmin', { all: true }, lists],
  'token.revoke': ['admin', async () => ({ id: (await createToken(await user('viewer'), {})).id })],
  'user.add': [
    'admin',
    () => ({ email: `${newId('user')}@acme.example`, role: 'viewer', project }),
  ],
  'user.disable': ['admin', member],
  'user.enable': ['admin', member],
  'user.invite': ['admin', member, inPerson],
  'user.list': ['anyAdmin', {}, lists],
  'user.set': ['admin', () => member({ project, role: 'operator' })],
  'watch.ack': ['operator', { ...watch, object: 'a' }],
  'watch.close': ['operator', { ...watch, object: 'b' }],
  'watch.list': ['signedIn', {}, lists],
  'watch.mark': ['operator', { ...watch, object: 'a', mark: 'useful' }],
  'watch.objects': ['viewer', watch],
  'watch.progress': ['viewer', { id: round }],
  'watch.push': ['operator', { ...watch, rows: [{ id: 'c' }] }],
  'watch.replay': ['viewer', { id: round }],
  'watch.round': ['viewer', { id: round }],
  'watch.rounds': ['viewer', watch],
  'watch.run': ['operator', watch],
  'watch.show': ['viewer', watch],
};

/** Inputs that ask for more than a route's least role gives. */
const wider = [
  ['audit.export', 'admin', { project }],
  ['audit.list', 'admin', { project }],
  [
    'definition.apply',
    'adminOfAll',
    { definitions: [{ kind: 'settings', hosts: [] }], dryRun: true },
  ],
  ['definition.list', 'admin', { kind: 'channel', project }],
  ['decision.export', 'viewer', { project }],
  ['decision.list', 'viewer', { project }],
  ['delivery.list', 'admin', { project }],
  ['insight.export', 'admin', { project }],
  ['insight.show', 'viewer', { project }],
  ['pause.resume', 'adminOfAll', { scope: 'organization' }],
  ['policy.test', 'admin', { policies: [policy] }],
  ['token.create', 'admin', { user: (await user('viewer')).email }, inPerson],
  ['token.create', 'adminOfAll', { user: owner.email }],
  ['user.add', 'adminOfAll', { email: 'new@elsewhere.example', role: 'admin', project: '*' }],
  [
    'watch.run',
    'admin',
    {
      ...watch,
      dryRun: true,
      draft: {
        kind: 'watch',
        ...watch,
        sources: [{ ...sources[0], name: 'other' }],
        levels: { any: 0 },
      },
    },
  ],
  ['user.set', 'adminOfAll', () => member({ groups: ['legal'] })],
];

async function secondPiece() {
  return (await send('GET', '/audit/export', { token: tokens.adminOfAll })).body.next;
}

function call(id: string, who: string, input: object) {
  const { method, path, pathFields, hasBody } = operations.find((each) => each.id === id);
  const address = path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(input[name]));
  const rest = Object.fromEntries(
    Object.entries(input).filter(([name]) => !pathFields.includes(name)),
  );
  const token = tokens[who];
  return hasBody
    ? send(method, address, { token, body: rest })
    : send(method, `${address}?${new URLSearchParams(rest)}`, { token });
}

function everyTable() {
  return db.$queryRaw`
    SELECT tablename::text, md5(query_to_xml(format('TABLE %I', tablename), true, false, '')::text)
    FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`;
}

it('knows the least role of every route', () => {
  expect(Object.keys(routes).sort()).toEqual(Object.keys(appRouter._def.procedures).sort());
  const open = Object.keys(routes).filter((id) => routes[id][0] === 'anyone');
  expect(
    operations
      .filter(({ anyone }) => anyone)
      .map(({ id }) => id)
      .sort(),
  ).toEqual(open);
});

const cases = [...Object.entries(routes).map(([id, rest]) => [id, ...rest]), ...wider];

it.each(cases)('%s is for %s', async (...[id, least, given = {}, more = {}]) => {
  const may = allowed[least].filter((who) => !(more.inPerson && who === 'borrowed'));
  const inputOf = async () => (typeof given === 'function' ? given() : given);
  let input = await inputOf();
  const before = await everyTable();

  for (const who of Object.keys(tokens).filter((each) => !may.includes(each))) {
    const { status, body } = await call(id, who, input);
    // To someone who may not see a thing, it may as well not exist.
    const refusals = who === 'nobody' || who === 'disabled' ? [401] : [403, 404];
    expect(refusals, `${who}: ${JSON.stringify(body)}`).toContain(status);
  }
  expect(await everyTable(), 'a refused call changes nothing').toEqual(before);

  for (const [index, who] of may.entries()) {
    if (index > 0) input = await inputOf();
    const { status, body } = await call(id, who, input);
    const answer = JSON.stringify(body);
    expect(status, `${who}: ${answer} ${logged.map(({ err }) => err)}`).toBe(more.status ?? 200);
    const ofAcme = /acme|goal_|gate_|"house"/;
    if (who === 'outsider') expect(answer).not.toMatch(ofAcme);
    if (who === 'admin' && more.lists) expect(answer).toMatch(ofAcme);
  }
  if (operations.find((each) => each.id === id).type === 'query') {
    expect(await everyTable(), 'a query changes nothing').toEqual(before);
  }
});

it('leaves a ledger that verifies, change gates and all', async () => {
  const rule = { name: 'two admins', gates: ['change'], effect: 'ask', approvers: ['role:admin'] };
  await define(db, { ...policy, name: 'changes', rules: [rule] });
  await call('definition.apply', 'admin', { definitions: [{ ...agent, name: 'asked' }] });
  const { id, digest } = await db.gate.findFirstOrThrow({
    where: { kind: 'change', status: 'open' },
  });
  const { body } = await call('gate.vote', 'adminOfAll', { id, digest, verb: 'approve' });
  expect(body.status).toBe('approved');
  const { checks } = (await call('audit.verify', 'adminOfAll', {})).body;
  expect(checks.flatMap(({ problems }) => problems)).toEqual([]);
});
