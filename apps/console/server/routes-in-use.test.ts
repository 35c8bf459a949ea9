import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { endpoints } from './rest/endpoints';

// Whatever the CLI can ask of a running service, the console can: each route is on a page, or here.

const notNeeded = {
  'agent.certificate': 'fit.agents gives the Agents page the same for every agent',
  'agent.certification': 'An evaluation is a Goal, which is followed on its own page',
  'auth.login': 'It gives a terminal a token. A browser gets a cookie from auth.signIn',
  'catalog.searchBatch': 'It is for scripts. The Catalog searches one request at a time',
};

const root = join(import.meta.dirname, '..');
const source = readdirSync(root, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !/^(?:\.|node_modules$|server$)/.test(entry.name))
  .flatMap(({ name }) =>
    readdirSync(join(root, name), { recursive: true }).map((file) => join(root, name, file)),
  )
  .filter((path) => /(?<!\.test)\.tsx?$/.test(path))
  .map((path) => readFileSync(path, 'utf8').replace(/\s+\./g, '.'))
  .join('\n');

it('has a page call every route, but for those that say why not', () => {
  const unused = Object.entries(endpoints)
    .flatMap(([group, routes]) => Object.keys(routes).map((name) => `${group}.${name}`))
    .filter((id) => ![`${id}.query`, `${id}.mutat`].some((call) => source.includes(call)));
  expect(unused.sort()).toEqual(Object.keys(notNeeded).sort());
});
