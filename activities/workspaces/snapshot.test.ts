import { existsSync } from 'node:fs';
import { writeFiles } from '@countersign/test/harness/repository';
import { openWorkbench, type Workbench } from '@countersign/test/harness/workbench';
import { limits } from '@countersign/workflows/protocol/limits';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { getBlob } from '../ledger/blobs';
import type { Revision } from './workspaces';

const secret = 'sk-test-0123456789';
let bench: Workbench;
let revision: Revision;

beforeAll(async () => {
  bench = await openWorkbench();
  bench.secrets.remember(secret);
  const repo = await bench.repository({
    a: 'one\n',
    'src/b': 'two\n',
    'kept.log': 'tracked\n',
    'old-key': `${secret}\n`,
  });
  await bench.sh(
    repo.path,
    `echo '*.log' > .gitignore; echo 'build/' >> .gitignore; mkdir -p lib/module
     ln -s /nowhere outside; ln -s hop/../a bend; echo old > "$(printf 'caf\\351')" || true
     git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib/module`,
  );
  await repo.commit('More');
  revision = await bench.freeze({ git: repo.path });
});
afterAll(() => bench.close());

async function snapshotAfter(script, setup?) {
  const checkout = await bench.checkOut(revision);
  if (setup) {
    await checkout.sh(setup);
    await checkout.markSetup();
  }
  await checkout.sh(script);
  return checkout.snapshot();
}

const changesOf = (snapshot) =>
  snapshot.problem ?? snapshot.files.map(({ change, path }) => `${change} ${path}`);
const diffOf = async (snapshot) => (await getBlob(bench.db, snapshot.diff)).toString();

test('an untouched checkout gives the base', async () => {
  expect(await snapshotAfter('true')).toMatchObject({ tree: revision.base.tree, files: [] });
});

test.each([
  ['commits', 'echo 1 > a; git commit -qam Work', ['modified a']],
  ['deletes .git', 'echo 1 > a; rm -rf .git', ['modified a']],
  ['leaves a gitfile', 'echo 1 > a; rm -rf .git; echo "gitdir: gone" > .git', ['modified a']],
  ['excludes its file', 'echo c > .git/info/exclude; touch c', ['added c']],
  ['keeps size and time', 'cp -p a .git/a; echo uno > a; touch -r .git/a a', ['modified a']],
  ['changes a mode', 'chmod +x a', ['modified a']],
  ['renames', 'mv a z', ['deleted a', 'added z']],
  [
    'swaps a file and a folder',
    'rm -r a src; mkdir a; touch a/x src',
    ['deleted a', 'added a/x', 'added src', 'deleted src/b'],
  ],
  ['swaps a folder for a link', 'rm -r src; ln -s lib src', ['added src', 'deleted src/b']],
  ['makes FIFOs', 'rm a; mkfifo a src/.gitignore; touch src/c', ['deleted a', 'added src/c']],
  ['locks files', 'echo 1 > src/b; chmod 0 src/b src', ['modified src/b']],
  [
    'writes ignored files',
    'mkdir build; touch build/x new.log; git init -q build/dep; echo more >> kept.log',
    ['modified kept.log'],
  ],
  [
    'installs dependencies',
    'mkdir -p node_modules/x src/__pycache__ env; touch node_modules/x/i src/__pycache__/b env/pyvenv.cfg',
    [],
  ],
  ['fills a submodule', 'git init -q lib/module; touch lib/module/x', []],
  ['removes a submodule', 'rm -r lib', []],
  ['links inside', 'ln -s ../a src/link', ['added src/link']],
])('is right when the agent %s', async (_, script, expected) => {
  expect(changesOf(await snapshotAfter(script))).toEqual(expected);
});

test('keeps odd names, and shows them unquoted', async () => {
  const names = ['-rf', ':(top)x', 'a b', 'line\nbreak', 'tab\tbed', '报告.md'];
  const checkout = await bench.checkOut(revision);
  await writeFiles(checkout.folder, Object.fromEntries(names.map((name) => [name, 'text\n'])));

  const snapshot = await checkout.snapshot();

  expect(changesOf(snapshot)).toEqual(names.map((name) => `added ${name}`));
  expect(await diffOf(snapshot)).toContain('+++ b/报告.md');
});

test("runs nothing of the agent's making, and its attributes hide nothing", async () => {
  const marker = bench.newPath();
  const checkout = await bench.checkOut(revision);
  await checkout.sh(`
    mkdir .git/hooks; RUN=$PWD/.git/hooks/post-index-change
    printf '#!/bin/sh\\ntouch ${marker}\\n' > $RUN; chmod +x $RUN; rm .git/info/attributes
    for key in core.fsmonitor filter.x.clean filter.x.smudge diff.external; do git config $key $RUN; done
    echo '* -diff text eol=lf filter=x' > .gitattributes; printf 'hidden\\r\\n' > a`);

  const artifact = await checkout.snapshot();
  const again = await bench.checkOut({ ...revision, artifact });

  expect(existsSync(marker)).toBe(false);
  expect(await diffOf(artifact)).toContain('-one\n+hidden\r\n');
  expect(artifact.files[1]).toMatchObject({ path: 'a', binary: false, additions: 1, deletions: 1 });
  expect(await again.sh('cat a; echo end')).toBe('hidden\r\nend');
  await checkout.sh('git status');
  expect(existsSync(marker), 'plain git does spring the trap').toBe(true);
});

test("what setup did stays out, until the agent changes a tracked file's content", async () => {
  const setup = 'echo s >> a; echo s >> src/b; rm kept.log; touch yarn.lock; git init -q vendor/x';
  const snapshot = await snapshotAfter('echo agent | tee -a src/b yarn.lock vendor/mine', setup);
  expect(changesOf(snapshot)).toEqual(['modified src/b', 'added vendor/mine']);
});

test.each([
  ['a nested repository', 'git init -q sub; touch sub/x', 'nested git repository'],
  ['an absolute link', 'ln -s /nowhere link', '"link" leads outside'],
  ['a link upwards', 'ln -s ../../x src/link', '"src/link" leads outside'],
  ['a link into .git', 'ln -s .git/hooks link', '"link" leads outside'],
  ['a chain', 'ln -s .. src/up; ln -s src/up/.. link', '"link" leads outside'],
  ['a link through an old one', 'ln -s outside/x link', '"link" leads outside'],
  ['an old link bent outwards', 'ln -s . hop', '"bend" leads outside'],
  ['a file over a submodule', 'rm -r lib; touch lib', 'Git cannot hold'],
  ['a reserved name', 'mkdir src/.GIT; touch src/.GIT/config', 'Git cannot hold'],
  ['100 GB', 'dd if=/dev/null of=a bs=1048576 seek=100000', 'over the limit of 50 MB'],
  ['a secret', `echo ${secret} > c`, '"c" holds a secret'],
  ['a secret in a name', `touch ${secret}`, '"[secret]" holds a secret'],
])('refuses %s, and stores nothing', async (_, script, problem) => {
  const stored = async () => [
    await bench.db.blob.count(),
    await bench.sh(bench.home.root, 'find . -type f'),
  ];
  const before = await stored();

  expect(changesOf(await snapshotAfter(script))).toEqual(expect.stringContaining(problem));

  expect(await stored()).toEqual(before);
});

test('scrubs the diff, and cuts a long one but not the Artifact', async () => {
  const snapshot = await snapshotAfter('rm old-key; seq 1000000 > z');
  const diff = await diffOf(snapshot);

  expect(diff).toContain('-[secret]\n');
  expect(diff.length).toBeLessThanOrEqual(limits.shownDiffBytes);
  expect(snapshot).toMatchObject({ diffCut: true, files: [{}, { additions: 1_000_000 }] });
});

test('a later turn builds on earlier work, or discards it', async () => {
  const artifact = await snapshotAfter('echo 1 > a; seq 200000 > c; rm kept.log');
  const checkout = await bench.checkOut({ ...revision, artifact });

  await checkout.sh('git checkout -q -- kept.log a; touch d');

  expect(changesOf(await checkout.snapshot())).toEqual(['added c', 'added d']);
});

test('both sides of an image or a changed document are kept for showing, and never a secret or a link', async () => {
  const repo = await bench.repository({
    '说明.md': '# Old\n',
    'key.md': `${secret}\n`,
    'gone.png': '\0old',
  });
  const checkout = await bench.checkOut(await bench.freeze({ git: repo.path }));
  await checkout.sh(
    `echo '# New' > 说明.md; echo none > key.md; rm gone.png; echo a,b > new.csv; ln -s new.csv link.png
     head -c ${limits.previewImageBytes + 1} /dev/zero > large.png`,
  );
  const { previews } = await checkout.snapshot();
  const read = async (digest) => digest && (await getBlob(bench.db, digest)).toString();

  expect(
    await Promise.all(
      previews.map(async ({ path, before, after }) => [
        path,
        await read(before),
        await read(after),
      ]),
    ),
  ).toEqual([
    ['gone.png', '\0old', null],
    ['说明.md', '# Old\n', '# New\n'],
  ]);
});
