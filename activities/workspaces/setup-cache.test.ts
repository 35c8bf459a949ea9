import { mkdir, readdir } from 'node:fs/promises';
import { openWorkbench, type Workbench } from '@countersign/test/harness/workbench';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createSetupCache, type SetupCache } from './setup-cache';
import type { Revision } from './workspaces';

const install = `mkdir -p app/node_modules/.bin; echo dep > app/node_modules/dep; touch app/yarn.lock
  ln -s ../dep app/node_modules/.bin/dep`;
let bench: Workbench;
let cache: SetupCache;
let revision: Revision;

beforeAll(async () => {
  bench = await openWorkbench();
  cache = createSetupCache(bench);
  const repo = await bench.repository({ 'app/package.json': '{}', 'app/index.js': '' });
  revision = await bench.freeze({ git: repo.path });
});
afterAll(() => bench.close());

async function site() {
  const checkout = await bench.checkOut(revision);
  const home = bench.newPath();
  await mkdir(home);
  return { ...checkout, checkout: checkout.folder, home };
}

async function store(key, setup) {
  const base = await site();
  await base.sh(`${setup}; mkdir ${base.home}/.npm; touch ${base.home}/.npm/tarball`);
  await base.markSetup();
  await cache.store(key, base, base);
}

test('the key follows the command, its script and the manifests, and not the sources', () => {
  const paths = [
    'a/package.json',
    'Cargo.lock',
    'requirements-dev.txt',
    'tools/setup.sh',
    'a/x.js',
  ];
  const keyWith = (changed, more = {}) =>
    cache.keyOf({
      project: 'default',
      repository: '/r',
      setup: 'sh tools/setup.sh',
      files: paths.map((path) => ({ path, id: path === changed ? '2' : '1' })),
      ...more,
    });

  expect(paths.filter((path) => keyWith(path) === keyWith(null))).toEqual(['a/x.js']);
  for (const field of ['project', 'repository', 'setup']) {
    expect(keyWith(null, { [field]: 'other tools/setup.sh' })).not.toBe(keyWith(null));
  }
});

test("restores copies, so that one turn cannot change the next one's", async () => {
  const [first, second] = [await site(), await site()];
  expect(await cache.restore('copies', first, 'installed')).toBe(false);
  await Promise.all([store('copies', install), store('copies', install)]);

  expect(await cache.restore('copies', first, 'installed')).toBe(true);
  await first.sh('echo poison > app/node_modules/dep');
  expect(await cache.restore('copies', second, 'installed')).toBe(true);

  expect(await second.sh('cd app/node_modules; cat dep; readlink .bin/dep')).toBe('dep\n../dep');
  await second.markSetup();
  expect(await second.snapshot()).toMatchObject({ files: [] });
});

test.each([
  ['built', `${install}; mkdir dist; touch dist/index.js`],
  ['edited', `${install}; echo 1 > app/index.js`],
  ['placed', 'mkdir -p env/bin; touch env/pyvenv.cfg; echo $PWD/env > env/bin/activate'],
])('keeps only the downloads of a setup that %s something', async (key, setup) => {
  await store(key, setup);
  const next = await site();

  expect(await cache.restore(key, next, 'installed')).toBe(false);
  expect(await cache.restore(key, next, 'downloads')).toBe(true);

  expect(await next.sh(`git status --porcelain; ls ${next.home}/.npm`)).toBe('tarball');
});

test.each([
  'rm -r app; ln -s $ELSEWHERE app',
  'ln -s $ELSEWHERE app/node_modules',
  'rm -r app; touch app',
])('restores nothing after: %s', async (script) => {
  await store('blocked', install);
  const [next, elsewhere] = [await site(), bench.newPath()];
  await next.sh(`ELSEWHERE=${elsewhere}; mkdir $ELSEWHERE; ${script}`);

  expect(await cache.restore('blocked', next, 'installed')).toBe(false);

  expect([...(await readdir(elsewhere)), ...(await readdir(next.home))]).toEqual([]);
});

test('keeps the eight entries that were used last', async () => {
  const base = await site();
  for (let n = 0; n < 10; n++) {
    await cache.store(`entry-${n}`, base, base);
    await cache.restore('entry-0', base, 'downloads');
  }
  const kept = await readdir(bench.home.setupCache);
  expect(kept).toHaveLength(8);
  expect(kept).toEqual(expect.arrayContaining(['entry-0', 'entry-9']));
});
