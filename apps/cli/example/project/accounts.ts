/** The class that is renamed, its look-alikes, and the string that must stay. */
export const accountFiles: Record<string, string> = {
  'src/accounts/service.js': `import { UserManagerError } from './errors.js';
import { ROLES } from './roles.js';

/** Creates and finds the people who can sign in. */
export class UserManager {
  constructor(users) {
    this.users = users;
  }

  static normalizeEmail(email) {
    return email.trim().toLowerCase();
  }

  static isActive(user) {
    return Boolean(user) && !user.suspended;
  }

  create({ name, email, role = 'member' }) {
    if (!ROLES.includes(role)) throw new UserManagerError('No such role: ' + role);
    if (this.findByEmail(email)) throw new UserManagerError('That address is taken');
    return this.users.insert({ name, email: UserManager.normalizeEmail(email), role });
  }

  findByEmail(email) {
    return this.users.find((user) => user.email === UserManager.normalizeEmail(email));
  }
}
`,
  'src/accounts/errors.js': `// API clients match on this error's name.
export class UserManagerError extends Error {
  name = 'UserManagerError';
}
`,
  'src/accounts/roles.js': `export const ROLES = ['guest', 'member', 'owner'];

export function outranks(role, other) {
  return ROLES.indexOf(role) > ROLES.indexOf(other);
}
`,
  'src/accounts/support.js': `import { UserManager } from './service.js';

/** What the support desk may do, on top of all that a UserManager does. */
export class SuperUserManager extends UserManager {
  suspend(email) {
    return this.users.update(this.findByEmail(email).id, { suspended: true });
  }
}
`,
  'src/accounts/reporting-line.js': `/** The person whom a user reports to. */
export function getUserManager(users, user) {
  return users.get(user.managerId) ?? null;
}
`,
  'src/accounts/import-csv.js': `import { parseCsv } from '../text/csv.js';
import { UserManager as Accounts } from './service.js';

/** Adds the people in a spreadsheet, and skips those who are known. */
export function importCsv(users, text) {
  const accounts = new Accounts(users);
  return parseCsv(text).flatMap((row) =>
    accounts.findByEmail(row.email) ? [] : [accounts.create(row)],
  );
}
`,
  'src/sessions/sessions.js': `import { UserManager } from '../accounts/service.js';
import { newToken } from './tokens.js';

// Stored in every session on disk. Another value would sign everybody out.
const ISSUER = 'UserManager';

export function signIn({ sessions }, user) {
  return sessions.insert({ token: newToken(), userId: user.id, issuer: ISSUER }).token;
}

export function whoIs({ sessions, users }, token) {
  const session = sessions.find((one) => one.token === token && one.issuer === ISSUER);
  const user = session && users.get(session.userId);
  return UserManager.isActive(user) ? user : null;
}
`,
  'src/sessions/tokens.js': `import { randomBytes } from 'node:crypto';

export function newToken() {
  return randomBytes(18).toString('base64url');
}
`,
  'src/teams/teams.js': `import { UserManager } from '../accounts/service.js';
import { slugOf } from '../text/slug.js';

export function createTeam({ teams }, name, owner) {
  return teams.insert({ name, slug: slugOf(name), plan: 'starter', memberIds: [owner.id] });
}

export function activeMembers({ users }, team) {
  return team.memberIds.map((id) => users.get(id)).filter(UserManager.isActive);
}
`,
  'src/teams/invitations.js': `import { UserManager } from '../accounts/service.js';
import { invitationMail } from '../mail/templates.js';

export function invite({ accounts, teams, outbox }, team, { name, email }) {
  const user = accounts.findByEmail(email) ?? accounts.create({ name, email, role: 'guest' });
  outbox.send({ to: UserManager.normalizeEmail(email), ...invitationMail(team) });
  return teams.update(team.id, { memberIds: [...new Set([...team.memberIds, user.id])] });
}
`,
  'src/billing/invoices.js': `import * as accounts from '../accounts/service.js';
import { formatCents } from './money.js';
import { planNamed } from './plans.js';

export function invoiceFor({ users }, team) {
  const seats = team.memberIds
    .map((id) => users.get(id))
    .filter((user) => accounts.UserManager.isActive(user) && user.role !== 'guest').length;
  return { seats, total: formatCents(seats * planNamed(team.plan).centsPerSeat) };
}
`,
  'src/billing/money.js': `export function formatCents(cents) {
  return '$' + (cents / 100).toFixed(2);
}
`,
  'src/billing/plans.js': `import { readData } from '../storage/json-file.js';

export function planNamed(name) {
  const plan = readData('plans').find((one) => one.name === name);
  if (!plan) throw new Error('No such plan: ' + name);
  return plan;
}
`,
};
