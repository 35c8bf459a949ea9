import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { writeFiles } from '../harness/repository';

// A small application, and a registry of the one package that it uses. Version 2 renames a function.

const releases = {
  '1.0.0': "exports.hello = (name) => 'Hello, ' + name;\n",
  '1.0.1': "exports.hello = (name) => 'Hello, ' + String(name);\n",
  '2.0.0': "exports.greet = (name) => 'Hello, ' + String(name);\n",
};

const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

export function shopFiles(origin: string) {
  const root = { name: 'shop', dependencies: { greeting: '^1.0.0' } };
  const locked = { version: '1.0.0', resolved: `${origin}/npm/greeting-1.0.0.tgz` };
  return {
    '.gitignore': 'node_modules\n',
    '.npmrc': `registry=${origin}/npm/\nupdate-notifier=false\n`,
    'package.json': json({ ...root, scripts: { test: 'node --test' } }),
    'package-lock.json': json({
      name: 'shop',
      lockfileVersion: 3,
      requires: true,
      packages: { '': root, 'node_modules/greeting': locked },
    }),
    'welcome.js': "exports.welcome = (name) => require('greeting').hello(name) + '!';\n",
    'welcome.test.js': `const assert = require('node:assert');
const { welcome } = require('./welcome');

require('node:test')('welcomes by name', () => assert.equal(welcome('you'), 'Hello, you!'));
`,
  };
}

/** What the registry serves, by path. */
export async function registryPages(origin: string) {
  const cwd = await mkdtemp(join(tmpdir(), 'countersign-registry-'));
  const pages = {};
  const versions = {};
  for (const [version, code] of Object.entries(releases)) {
    const manifest = { name: 'greeting', version };
    await writeFiles(join(cwd, 'package'), { 'package.json': json(manifest), 'index.js': code });
    const path = `/npm/greeting-${version}.tgz`;
    pages[path] = (
      await execa('tar', ['-czf', '-', 'package'], { cwd, encoding: 'buffer' })
    ).stdout;
    versions[version] = { ...manifest, dist: { tarball: origin + path } };
  }
  await rm(cwd, { recursive: true });
  pages['/npm/greeting'] = json({ name: 'greeting', 'dist-tags': { latest: '2.0.0' }, versions });
  return pages;
}
