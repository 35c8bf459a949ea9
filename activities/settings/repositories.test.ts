import { mkdir, mkdtemp, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isListedRepository } from './repositories';

const globs = [
  'https://git.example.com/acme/*',
  'git@git.example.com:acme/app.git',
  'https://*.example.org/**',
];

test.each([
  ['https://git.example.com/acme/app', true],
  ['https://Git.Example.com:443/acme/app.git/', true],
  ['ssh://git@git.example.com/acme/app', true],
  ['https://code.example.org/a/b/c', true],
  ['git@git.example.com:acme/other', false],
  ['https://git.example.com/acme/app/deeper', false],
  ['https://git.example.com/acme/..', false],
  ['https://git.example.com/acme/...git', false],
  ['https://git.example.com/acme/../other/app', false],
  ['https://git.example.com/acme/%2e%2e%2fother', false],
  ['https://git.example.com/acme/..\\other', false],
  ['https://git.example.com/acme-other/app', false],
  ['https://git.example.com.example.net/acme/app', false],
  ['https://git.example.com@example.net/acme/app', false],
  ['https://gitxexample.com/acme/app', false],
  ['https://git.exаmple.com/acme/app', false],
  ['https://git.example.com:8443/acme/app', false],
  ['http://git.example.com/acme/app', false],
  ['https://example.net/.example.org/app', false],
  ['https://example.net#.example.org/app', false],
  ['helper::https://git.example.com/acme/app', false],
])('%s is listed: %s', async (git, expected) => {
  expect(await isListedRepository(git, globs)).toBe(expected);
});

test('a local path counts as where it leads', async () => {
  const root = await mkdtemp(join(tmpdir(), 'countersign-listed-'));
  onTestFinished(() => rm(root, { recursive: true }));
  for (const folder of ['open/app/.git', 'private'])
    await mkdir(join(root, folder), { recursive: true });
  await symlink(join(root, 'private'), join(root, 'open/link'));
  const listed = (git) => isListedRepository(git, [`${root}/open/*`]);

  expect(await listed(`${root}/open/app/`)).toBe(true);
  expect(await listed(`file://${root}/open/app/.git`)).toBe(true);
  expect(await listed(`${root}/open/../private`)).toBe(false);
  expect(await listed(`${root}/open/link`)).toBe(false);
  expect(await listed(`${root}/open/missing`)).toBe(false);
});
