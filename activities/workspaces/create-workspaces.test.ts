import { readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { writeFiles } from '@countersign/test/harness/repository';
import { openWorkbench, type Workbench } from '@countersign/test/harness/workbench';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { putBlob } from '../ledger/blobs';
import { createWorkspaces } from './create-workspaces';
import { removeFolder } from './folders';
import { readUncommitted } from './uncommitted';

let bench: Workbench;
beforeAll(async () => {
  bench = await openWorkbench();
});
afterAll(() => bench.close());

const fingerprint = (path) =>
  bench.sh(path, 'find . -type f -links 1 -exec cksum {} + | sort; find . -type f -links +1');

describe('freeze', () => {
  test('reads a branch, a tag or a commit, and leaves the repository as it was', async () => {
    const repo = await bench.repository({ a: '1\n' });
    const first = await repo.git('rev-parse', 'HEAD');
    await repo.git('tag', '-a', 'v1', '-m', 'One');
    await repo.write({ a: '2\n' });
    const second = await repo.commit('Two');
    const before = await fingerprint(repo.path);
    const baseOf = async (ref?) => (await bench.freeze({ git: repo.path, ref })).base;

    expect(await baseOf()).toEqual({
      repository: repo.path,
      ref: 'main',
      commit: second,
      dirtyPatch: null,
      tree: await repo.git('rev-parse', 'HEAD^{tree}'),
    });
    expect(await baseOf('v1')).toMatchObject({ ref: 'v1', commit: first });
    expect(await baseOf(first)).toMatchObject({ ref: null, commit: first });
    expect(await fingerprint(repo.path)).toBe(before);
  });

  test.each([
    ['a shallow clone', 'git clone -q --depth 1 "file://$PWD" $TO'],
    ['a bare repository', 'git clone -q --bare . $TO'],
    ['a linked worktree', 'git worktree add -q -b side $TO'],
    ['a detached HEAD', 'git clone -q . $TO; git -C $TO checkout -q --detach'],
    ["another user's", 'git clone -q --no-local . $TO; [ $(id -u) != 0 ] || chown -R 4242 $TO'],
    [
      'a SHA-256 repository',
      `git init -q --object-format=sha256 $TO; cp a $TO; cd $TO; git add a
       git -c user.name=T -c user.email=t@example.com commit -qm One`,
    ],
  ])('works on %s', async (_, script) => {
    const repo = await bench.repository({ a: '1\n' });
    await repo.write({ a: '2\n' });
    await repo.commit('Two');
    const git = bench.newPath();
    await bench.sh(repo.path, `TO=${git}; ${script}`);

    const { artifact } = await bench.deliver({ git }, 'test $(cat a) = 2; echo 3 > a');

    expect(artifact.files).toMatchObject([{ path: 'a', change: 'modified' }]);
  });

  test('says what is wrong with a repository', async () => {
    const repo = await bench.repository({ 'src/a': '1' });
    const [plain, empty] = [bench.newPath(), bench.newPath()];
    await bench.sh('/', `mkdir ${plain}; git init -q ${empty}`);
    const cases = [
      [{ git: bench.newPath() }, 'does not exist'],
      [{ git: plain }, 'is not a git repository'],
      [{ git: join(repo.path, 'src') }, `Set workspace.git to ${repo.path}`],
      [{ git: empty }, 'has no commits'],
      [{ git: repo.path, ref: 'nope' }, 'no branch, tag or commit "nope"'],
      [{ git: repo.path, ref: '--all' }, 'no branch, tag or commit "--all"'],
      [{ git: 'ext::true' }, "is not a repository's address"],
      [{ git: '--upload-pack=true' }, "is not a repository's address"],
      [{ git: 'ssh://-V/x' }, "is not a repository's address"],
      [{ ref: 'main' }, 'needs a repository'],
    ];
    for (const [source, message] of cases) {
      await expect(bench.freeze(source)).rejects.toMatchObject({
        name: 'CountersignError',
        message: expect.stringContaining(message),
      });
    }
  });

  test('asks for no password, and tells a refusal from an outage', async () => {
    const server = createServer((request, response) => {
      const status = request.url.startsWith('/private') ? 401 : 503;
      response.writeHead(status, { 'www-authenticate': 'Basic realm="git"' }).end();
    });
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    const at = (name) => bench.freeze({ git: `http://127.0.0.1:${server.address().port}/${name}` });

    await expect(at('private.git')).rejects.toMatchObject({ code: 'refused' });
    await expect(at('down.git')).rejects.toMatchObject({ code: 'unavailable' });
    server.close();
  });

  test('two workers share the folder, and a release drops only its own Goal', async () => {
    const repo = await bench.repository({ a: '1' });
    const commits = [
      await repo.commit('Two'),
      await repo.commit('Three'),
      await repo.commit('Four'),
    ];
    const bases = await Promise.all(
      commits.map((ref, n) => createWorkspaces(bench).freeze(`goal_${n}`, { git: repo.path, ref })),
    );
    const { mirror } = await bench.workspaces.open({ goalId: 'goal_0', base: bases[0] });
    for (const name of ['packed-refs', `refs/goals/goal_1/base-${commits[1]}`]) {
      await writeFile(join(mirror.folder, `${name}.lock`), 'left by a git that was killed');
    }

    await bench.workspaces.release('goal_1', bases[1]);

    const held = await mirror.git.text(['for-each-ref', '--format=%(objectname)']);
    expect(held.split('\n')).toEqual([commits[0], commits[2]]);
  });
});

describe('a checkout', () => {
  test("holds exact bytes, whatever the attributes and the user's settings say", async () => {
    const repo = await bench.repository({ 'a.txt': '$Id$\nline\n', 'b.txt': 'one\r\n' });
    await repo.write({ '.gitattributes': 'a.txt eol=crlf ident filter=up export-ignore\n' });
    await repo.commit('Attributes');
    const settings = '[core]\nautocrlf = true\n[filter "up"]\nsmudge = tr a-z A-Z\n';
    await writeFiles(bench.env.HOME, { '.gitconfig': settings });

    const { folder } = await bench.checkOut(await bench.freeze({ git: repo.path }));

    await rm(join(bench.env.HOME, '.gitconfig'));
    expect(await readFile(join(folder, 'a.txt'), 'utf8')).toBe('$Id$\nline\n');
    expect(await readFile(join(folder, 'b.txt'), 'utf8')).toBe('one\r\n');
  });

  test("has its own git at the base, with none of anyone else's objects", async () => {
    const repo = await bench.repository({ a: '1\n', gone: 'x\n' });
    await repo.commit('Two');
    const { goal, artifact } = await bench.deliver({ git: repo.path }, 'echo 2 >a; mv gone new');

    const checkout = await bench.checkOut({ goalId: goal.id, base: goal.base, artifact });

    expect(await checkout.sh('git rev-parse HEAD')).toBe(goal.base.commit);
    expect(await checkout.sh('git status --porcelain')).toBe(' M a\n D gone\n?? new');
    const kinds = await checkout.sh(
      "git cat-file --batch-all-objects --batch-check='%(objecttype)'",
    );
    expect(kinds.split('\n').sort()).toEqual(['blob', 'blob', 'commit', 'tree']);
    await checkout.sh('git commit -qam Work; git fsck');
  });

  test('is rebuilt, uncommitted changes and all, after the mirror is deleted', async () => {
    const repo = await bench.repository({ a: '1\n' });
    await repo.write({ a: 'dirty \n', 'new/b': '\0binary' });
    const { commit, patch } = await readUncommitted(repo.path, bench.env);
    const dirty = { commit, patch: await putBlob(bench.db, patch) };
    const { goal, artifact } = await bench.deliver({ git: repo.path, dirty }, 'echo work > c');
    const revision = { goalId: goal.id, base: goal.base, artifact };
    const { baseCommit } = await bench.workspaces.open(revision);
    await repo.commit('The user moves on');
    await rm(bench.home.mirrors, { recursive: true });

    const checkout = await bench.checkOut(revision);

    expect(artifact.files.map(({ path }) => path)).toEqual(['c']);
    expect(await checkout.sh('cat a c; git rev-parse HEAD HEAD^')).toBe(
      `dirty \nwork\n${baseCommit}\n${commit}`,
    );
    const files = await bench.workspaces.listFiles(revision);
    expect(files.map(({ path }) => path)).toEqual(['a', 'c', 'new/b']);
  });

  test('is removed with its read-only folders', async () => {
    const checkout = await bench.checkOut(await bench.freeze({}));
    await checkout.sh('mkdir -p a/b; touch a/b/c; chmod 0 a/b; chmod 500 a .');

    await removeFolder(checkout.folder);

    await bench.sh('/', `test ! -e ${checkout.folder}`);
  });
});

describe('readUncommitted', () => {
  test('finds staged, unstaged and untracked changes, and writes nothing', async () => {
    const repo = await bench.repository({ a: '1', b: '1', c: '1', '.gitignore': '*.log\n' });
    expect(await readUncommitted(repo.path, bench.env)).toMatchObject({ patch: null, paths: [] });
    await bench.sh(
      repo.path,
      'echo 2 >a; git add a; echo 2 >b; rm c; touch 新 x.log; git init -q sub',
    );
    const before = await fingerprint(repo.path);

    const { paths } = await readUncommitted(repo.path, bench.env);

    expect(paths).toEqual(['a', 'b', 'c', '新']);
    expect(await fingerprint(repo.path)).toBe(before);
  });

  test('refuses too much content', async () => {
    const repo = await bench.repository({ a: '1' });
    await bench.sh(repo.path, 'dd if=/dev/null of=big bs=1048576 seek=100000');
    await expect(readUncommitted(repo.path, bench.env)).rejects.toMatchObject({
      code: 'too_large',
    });
  });
});
