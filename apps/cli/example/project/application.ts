/** The rest of the sources: wiring, HTTP, storage and scripts. */
export const applicationFiles: Record<string, string> = {
  'src/index.js': `export { UserManagerError } from './accounts/errors.js';
export { UserManager } from './accounts/service.js';
export { SuperUserManager } from './accounts/support.js';
export { createApp } from './app.js';
`,
  'src/app.js': `import { UserManager } from './accounts/service.js';
import { createAuditLog } from './audit/log.js';
import { createOutbox } from './mail/outbox.js';
import { readData } from './storage/json-file.js';
import { Table } from './storage/table.js';

export function createApp() {
  const users = new Table(readData('users'));
  return {
    users,
    sessions: new Table(readData('sessions')),
    teams: new Table([]),
    accounts: new UserManager(users),
    outbox: createOutbox(),
    audit: createAuditLog(),
  };
}
`,
  'src/config.js': `export const config = {
  port: Number(process.env.PORT ?? 8080),
  sender: process.env.MAIL_FROM ?? 'roster@example.com',
};
`,
  'src/audit/log.js': `export function createAuditLog() {
  const entries = [];
  return { entries, record: (action, subject) => entries.push({ action, subject }) };
}
`,
  'src/http/router.js': `import { notFound } from './responses.js';
import { health } from './routes/health.js';
import { listTeams } from './routes/teams.js';
import { addUser } from './routes/users.js';

const routes = { 'GET /health': health, 'GET /teams': listTeams, 'POST /users': addUser };

export function route(app, { method, path, body }) {
  const handle = routes[method + ' ' + path] ?? notFound;
  return handle(app, body);
}
`,
  'src/http/responses.js': `export const ok = (body) => ({ status: 200, body });
export const notFound = () => ({ status: 404, body: { error: 'NotFound' } });
export const refused = ({ name, message }) => ({ status: 422, body: { error: name, message } });
`,
  'src/http/server.js': `import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { createApp } from '../app.js';
import { config } from '../config.js';
import { route } from './router.js';

const app = createApp();

createServer(async (request, response) => {
  const body = await json(request).catch(() => ({}));
  const answer = route(app, { method: request.method, path: request.url, body });
  response.writeHead(answer.status).end(JSON.stringify(answer.body));
}).listen(config.port, '127.0.0.1');
`,
  'src/http/routes/health.js': `import { ok } from '../responses.js';

export const health = (app) => ok({ users: app.users.all().length });
`,
  'src/http/routes/teams.js': `import { ok } from '../responses.js';

export const listTeams = (app) => ok(app.teams.all().map(({ name, slug }) => ({ name, slug })));
`,
  'src/http/routes/users.js': `import { UserManager, UserManagerError } from '../../index.js';
import { ok, refused } from '../responses.js';

export function addUser(app, { name = '', email = '', role }) {
  try {
    const user = app.accounts.create({ name, email, role });
    app.audit.record('user.added', UserManager.normalizeEmail(email));
    return ok(user);
  } catch (error) {
    if (error instanceof UserManagerError) return refused(error);
    throw error;
  }
}
`,
  'src/mail/outbox.js': `import { config } from '../config.js';

export function createOutbox() {
  const sent = [];
  return { sent, send: (mail) => sent.push({ from: config.sender, ...mail }) };
}
`,
  'src/mail/templates.js': `export function invitationMail(team) {
  return { subject: 'Join ' + team.name, text: 'You are invited to /teams/' + team.slug };
}
`,
  'src/storage/json-file.js': `import { readFileSync } from 'node:fs';

export function readData(name) {
  return JSON.parse(readFileSync(new URL('../../data/' + name + '.json', import.meta.url), 'utf8'));
}
`,
  'src/storage/table.js': `export class Table {
  constructor(rows) {
    this.rows = rows;
  }

  all() {
    return [...this.rows];
  }

  find(matches) {
    return this.rows.find(matches);
  }

  get(id) {
    return this.find((row) => row.id === id);
  }

  insert(fields) {
    this.rows.push({ id: this.rows.length + 1, ...fields });
    return this.rows.at(-1);
  }

  update(id, fields) {
    return Object.assign(this.get(id), fields);
  }
}
`,
  'src/text/csv.js': `/** Rows as objects, keyed by the first line. A cell holds no comma. */
export function parseCsv(text) {
  const [names, ...rows] = text.trim().split('\\n').map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])));
}
`,
  'src/text/slug.js': `export function slugOf(name) {
  return (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-');
}
`,
  'bin/find-user.js': `import { createApp, UserManager } from '../src/index.js';

const user = createApp().accounts.findByEmail(process.argv[2] ?? '');
if (user) console.log(user.name, UserManager.isActive(user) ? '(active)' : '(suspended)');
else process.exitCode = 1;
`,
  'scripts/seed.js': `// Prints a users table for development.
import { Table } from '../src/storage/table.js';

const { UserManager } = await import('../src/index.js');

const users = new Table([]);
const accounts = new UserManager(users);
for (const name of ['Ada', 'Grace', 'Linus']) {
  accounts.create({ name, email: name + '@example.com' });
}
console.log(JSON.stringify(users.all(), null, 2));
`,
  'scripts/list-exports.js': `// Prints the package's public names, one to a line.
import * as roster from '../src/index.js';

console.log(Object.keys(roster).join('\\n'));
`,
};
