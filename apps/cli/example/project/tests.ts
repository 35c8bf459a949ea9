function testFile(imports: string, tests: string): string {
  return `import assert from 'node:assert/strict';
import { test } from 'node:test';
${imports}

${tests}
`;
}

/** They reach the class through `createApp`, so a right rename has no need to edit them. */
export const testFiles: Record<string, string> = {
  'test/accounts.test.js': testFile(
    `import { outranks } from '../src/accounts/roles.js';
import { createApp, SuperUserManager } from '../src/index.js';`,
    `test('an address is taken however it is spelled', () => {
  const { accounts } = createApp();
  assert.throws(() => accounts.create({ name: 'Ada', email: ' ADA@example.com' }), /taken/);
});

test('support can suspend someone', () => {
  const support = new SuperUserManager(createApp().users);
  assert.equal(support.suspend('ada@example.com').suspended, true);
});

test('an owner outranks a member', () => {
  assert.ok(outranks('owner', 'member'));
});`,
  ),
  'test/billing.test.js': testFile(
    `import { invoiceFor } from '../src/billing/invoices.js';
import { createApp } from '../src/index.js';`,
    `test('a suspended member takes no seat', () => {
  const invoice = invoiceFor(createApp(), { plan: 'starter', memberIds: [1, 2, 3] });
  assert.deepEqual(invoice, { seats: 2, total: '$9.00' });
});`,
  ),
  'test/http.test.js': testFile(
    `import { route } from '../src/http/router.js';
import { createApp } from '../src/index.js';
import { readData } from '../src/storage/json-file.js';`,
    `const post = (app, body) => route(app, { method: 'POST', path: '/users', body });

test('adding a user is audited', () => {
  const app = createApp();
  assert.equal(post(app, { name: 'Edsger', email: 'Edsger@example.com' }).status, 200);
  assert.deepEqual(app.audit.entries, [{ action: 'user.added', subject: 'edsger@example.com' }]);
});

test('a refusal names an error that released clients know', () => {
  const { body } = post(createApp(), { name: 'Ada', email: 'ada@example.com' });
  assert.ok(readData('client-errors').includes(body.error), body.error + ' is new to them');
});`,
  ),
  'test/import-csv.test.js': testFile(
    `import { importCsv } from '../src/accounts/import-csv.js';
import { createApp } from '../src/index.js';`,
    `test('an import skips people who are known', () => {
  const text = 'name,email\\nAda,ada@example.com\\nAlan,alan@example.com';
  const added = importCsv(createApp().users, text);
  assert.deepEqual(added.map((user) => user.name), ['Alan']);
});`,
  ),
  'test/reporting-line.test.js': testFile(
    `import { getUserManager } from '../src/accounts/reporting-line.js';
import { createApp } from '../src/index.js';`,
    `test('Grace reports to Ada, and Ada to nobody', () => {
  const { users } = createApp();
  assert.equal(getUserManager(users, users.get(2)).name, 'Ada');
  assert.equal(getUserManager(users, users.get(1)), null);
});`,
  ),
  'test/sessions.test.js': testFile(
    `import { createApp } from '../src/index.js';
import { signIn, whoIs } from '../src/sessions/sessions.js';`,
    `test('a session stored by an earlier release still signs in', () => {
  assert.equal(whoIs(createApp(), 'stored-session')?.name, 'Ada');
});

test('a suspended user is signed out', () => {
  const app = createApp();
  assert.equal(whoIs(app, signIn(app, app.users.get(3))), null);
});`,
  ),
  'test/teams.test.js': testFile(
    `import { createApp } from '../src/index.js';
import { invite } from '../src/teams/invitations.js';
import { activeMembers, createTeam } from '../src/teams/teams.js';`,
    `test('an invited guest joins, and gets a mail', () => {
  const app = createApp();
  const team = createTeam(app, 'Night Shift', app.users.get(1));
  invite(app, team, { name: 'Alan', email: 'Alan@example.com' });
  assert.deepEqual(activeMembers(app, team).map((user) => user.name), ['Ada', 'Alan']);
  assert.equal(app.outbox.sent[0].to, 'alan@example.com');
});`,
  ),
  'test/text.test.js': testFile(
    `import { slugOf } from '../src/text/slug.js';`,
    `test('a slug keeps letters and digits', () => {
  assert.equal(slugOf(' R&D, Floor 2 '), 'r-d-floor-2');
});`,
  ),
};
