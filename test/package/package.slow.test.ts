import { existsSync } from 'node:fs';
import { chmod, cp, mkdtemp, readFile, realpath, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { homeAt } from '@countersign/activities/service/home';
import { readHomeCluster } from '@countersign/cli/service/postgres/home-cluster';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../harness/repository';
import { until } from '../harness/until';
import { type Account, accountAt, checkout, isRoot } from './account';

const filesIn = (cwd: string, pattern = '**') => globSync(pattern, { cwd, dot: true }).sort();

let scratch: string;
let tarball: string;
let unpacked: string;
/** Of the clone that was packed, which is gone by the time that a test runs. */
let clone: { path: string; built: string[]; traced: string[] };

/** A repository that holds the checkout's source as it is now, committed or not. */
async function freshClone(account: Account) {
  const path = await account.folder('source');
  const { stdout } = await execa({
    cwd: checkout,
  })`git ls-files -z --cached --others --exclude-standard`;
  for (const file of stdout.split('\0')) {
    if (file && existsSync(join(checkout, file))) await cp(join(checkout, file), join(path, file));
  }
  return account.commitAll(path);
}

beforeAll(async () => {
  scratch = await realpath(await mkdtemp(join(tmpdir(), 'countersign-package-')));
  await chmod(scratch, 0o755);
  const packer = await accountAt(join(scratch, 'packer'), isRoot ? 'root' : 'an ordinary user');
  const path = await freshClone(packer);
  await writeFiles(path, { 'dist/cli-OF-AN-EARLIER-BUILD.js': '' });
  const { stdout } = await packer.runIn(path)`npm pack --json --pack-destination ${scratch}`;
  const [{ filename, size, unpackedSize, entryCount }] = JSON.parse(
    stdout.slice(stdout.indexOf('[')),
  );
  console.log(`${filename}: ${size} bytes, which unpack to ${unpackedSize} in ${entryCount} files`);
  tarball = join(scratch, filename);
  await execa({ cwd: scratch })`tar -xzf ${tarball}`;
  unpacked = join(scratch, 'package');

  const parts = ['programs', 'workflows', 'console', 'notices'];
  const built = parts.flatMap((part) => filesIn(join(path, '.build', part))).sort();
  const traced = filesIn(join(path, 'apps/console/.next/standalone'), 'apps/console/*/*');
  clone = { path, built, traced };
  await rm(packer.home, { recursive: true });
});
afterAll(() => rm(scratch, { recursive: true, force: true }));

describe('what `npm pack` makes of a fresh clone', () => {
  test('holds all of the build, and no stale file, source or source map', () => {
    expect(filesIn(join(unpacked, 'dist'))).toEqual(clone.built);
    expect(filesIn(unpacked).filter((file) => !file.startsWith('dist/'))).toEqual([
      'LICENSE',
      'README.md',
      'bin/countersign.js',
      'package.json',
    ]);
    expect(filesIn(unpacked, '**/*.{ts,tsx,map}')).toEqual([]);
  });

  test("was built without Next's tracing the whole project", () => {
    expect(clone.traced).toContain('apps/console/.next/BUILD_ID');
    expect(clone.traced.filter((file) => /\.tsx?$/.test(file))).toEqual([]);
  });

  test('has no native code, and does not name the folder that it was built in', async () => {
    expect(filesIn(unpacked, '**/*.{node,so,dylib}')).toEqual([]);
    for (const file of filesIn(unpacked)) {
      const text = await readFile(join(unpacked, file), 'latin1');
      const inlineMap = /sourceMappingURL=data:\S*?base64,(\S*)\s*$/.exec(text)?.[1] ?? '';
      expect(`${text}${Buffer.from(inlineMap, 'base64')}`.includes(clone.path), file).toBe(false);
    }
  });

  test('has the licence of what is bundled for each program, the browser and the font', async () => {
    const notices = await readFile(join(unpacked, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    const noticeOf = (name: string) =>
      notices
        .split(/^={80}$/m)
        .find((section) => new RegExp(`^${name} [\\d.]+$`, 'm').test(section));
    expect(noticeOf('@fontsource-variable/inter')).toMatch(/SIL OPEN FONT LICENSE Version 1\.1/);
    for (const name of ['commander', 'undici', '@temporalio/workflow', 'next', 'pg', 'recharts']) {
      expect(noticeOf(name), name).toContain('Permission is hereby granted');
    }
    expect(noticeOf('vitest')).toBeUndefined();
  });
});

const project = {
  'answer.txt': '41\n',
  'goal.yaml': `
kind: agent
name: fixer
adapter: command
command: [sh, -c, "echo 42 > answer.txt"]
---
kind: goal
title: Make the answer 42
agent: fixer
workspace: { git: . }
done: { checks: [{ run: grep -qx 42 answer.txt }] }
`,
};

/** Installs into an empty folder, and answers the command's path. */
async function install(account: Account, from: string) {
  const source = from === 'a git URL' ? await freshClone(account) : null;
  const folder = await account.folder('empty');
  await account.runIn(folder)`npm install ${source ? `git+file://${source}` : tarball}`;
  if (source) await rm(source, { recursive: true });
  return join(folder, 'node_modules/.bin/countersign');
}

async function expectConsoleToAnswer(url: string, link: string, goal: string) {
  const signIn = await fetch(`${url}/api/trpc/auth.signIn`, {
    method: 'POST',
    headers: { origin: url, 'content-type': 'application/json' },
    body: JSON.stringify({ code: new URL(link).searchParams.get('code') }),
  });
  expect(signIn.status, await signIn.text()).toBe(200);
  const headers = { cookie: signIn.headers.get('set-cookie').split(';')[0] };
  async function get(path: string) {
    const response = await fetch(new URL(path, url), { headers, redirect: 'manual' });
    expect(response.status, path).toBe(200);
    return response.text();
  }

  const pages = filesIn(join(checkout, 'apps/console/app/(signed-in)'), '**/page.tsx')
    .map(
      (file) =>
        `/${file}`.replace('goals/[id]', `goals/${goal}`).replace(/\/?page\.tsx$/, '') || '/',
    )
    .filter((path) => !path.includes('['));
  expect(pages).toContain(`/goals/${goal}/receipt`);
  const assets = new Set<string>();
  for (const page of pages) {
    for (const [asset] of (await get(page)).matchAll(/\/_next\/static\/[^"\\]+/g))
      assets.add(asset);
  }
  for (const asset of assets) {
    const text = await get(asset);
    if (!asset.endsWith('.css')) continue;
    for (const [, font] of text.matchAll(/url\(([^)]+\.woff2)\)/g)) {
      assets.add(new URL(font, url + asset).pathname);
    }
  }
  expect([...assets].join(' ')).toMatch(/inter-latin\S*\.woff2/);
}

const installs = ['the tarball', 'a git URL'].flatMap((from) =>
  ['root', 'an ordinary user'].map((who) => [from, who] as const),
);

test.for(installs)('installed from %s, it works for %s', async ([from, who], { skip }) => {
  skip(who === 'root' && !isRoot, 'only root can be root');
  const account = await accountAt(join(scratch, 'home'), who);
  onTestFinished(() => rm(account.home, { recursive: true, force: true }));
  const command = await install(account, from);
  const repository = await account.commitAll(await account.folder('project', project));
  const run = account.runIn(repository);
  const json = async (...args: string[]) =>
    JSON.parse((await run(command, [...args, '--json'])).stdout);
  const home = homeAt(join(account.home, '.countersign'));
  onTestFinished(async () => {
    await run(command, ['down']);
    const cluster = readHomeCluster(home);
    if (cluster) await rm(cluster.folder, { recursive: true, force: true });
  });

  // The example's agents are files of the package, which the sandbox must be able to show them.
  const up = run({ reject: false, all: true })(command, ['up', '--example', '--port', '0']);
  let said = '';
  up.all.on('data', (chunk) => {
    said += chunk;
  });
  await until('the example', () => up.exitCode !== null || said.includes('sign-in?'), 300_000);
  expect(up.exitCode, said).toBeNull();
  expect(await json('gate', 'list'), said).toContainEqual(
    expect.objectContaining({ kind: 'adopt' }),
  );
  await run(command, ['down']);
  await up;

  const atGate = await run({ reject: false })(command, ['run', 'goal.yaml']);
  expect(atGate.exitCode, atGate.stdout + atGate.stderr).toBe(3);
  const [, approve] = /countersign (gate approve .*)/.exec(atGate.stdout);
  const { goal } = await json(...approve.split(' '));
  expect(await json('goal', 'follow', goal)).toMatchObject({ outcome: 'adopted' });
  expect((await run`git show countersign/${goal}:answer.txt`).stdout).toBe('42');

  const { url, pid } = await json('status');
  expect((await stat(home.root)).uid).toBe(account.uid);
  expect((await run`ps -o args= -p ${pid}`).stdout).toContain(account.home);
  await expectConsoleToAnswer(url, (await json('link')).link, goal);
  const token = (await readFile(join(home.root, 'owner-token'), 'utf8')).trim();
  const shown = await fetch(`${url}/api/v1/goals/${goal}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect(await shown.json()).toMatchObject({ id: goal, outcome: 'adopted' });
});
