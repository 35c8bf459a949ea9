import { existsSync } from 'node:fs';
import { chmod, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { bind } from '@countersign/test/harness/adopting';
import { openWorkbench, type Workbench } from '@countersign/test/harness/workbench';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { putBlob } from '../ledger/blobs';
import { readUncommitted } from '../workspaces/uncommitted';
import { builtInPacks, defaultAdoption } from './built-in';

let bench: Workbench;
beforeAll(async () => {
  bench = await openWorkbench();
});
afterAll(() => bench.close());

const files = { a: 'one\n', gone: 'x\n', 'dir/b': 'two\n', swap: 'file\n', tool: 'run\n' };
const work = `echo 1 > a; rm -r gone dir swap; echo now > dir; mkdir -p swap new/deep
  echo in > swap/in; printf '\\0' > new/deep/报告; chmod +x tool; ln -s a link`;

function using(id, subject) {
  const capabilities = builtInPacks[id.split('.')[0]].create(bench);
  return bind(
    capabilities.find(({ descriptor }) => descriptor.id === id),
    subject,
  );
}

async function given(id, script = work) {
  const repo = await bench.repository(files);
  await repo.commit('Two');
  const subject = await bench.deliver({ git: repo.path }, script);
  return { repo, ...subject, it: using(id, subject) };
}

const conflict = { code: 'conflict' };

test('keeps git for adoptions, and picks one for a Goal that names none', () => {
  for (const { requires } of builtInPacks.git.descriptors)
    expect(requires).toEqual(['repository', 'artifact']);
  expect(defaultAdoption({ base: { repository: '/r' } })[0].capability).toBe('git.branch');
  expect(defaultAdoption({ base: { repository: null } })[0].capability).toBe('files.export');
});

describe('git.branch', () => {
  test("invariant 5: what lands is the Artifact's tree, on the frozen base", async () => {
    const { repo, goal, artifact, it } = await given('git.branch');
    await repo.write({ a: 'moved on\n' });
    const head = await repo.commit('The user moves on');
    await repo.write({ a: 'unsaved\n' });
    await rm(bench.home.mirrors, { recursive: true });

    const step = await it.land();

    expect(await it.plan()).toEqual(step);
    const branch = `countersign/${goal.id}`;
    expect(await repo.git('log', '-1', '--format=%H %T %P %an%n%B', branch)).toBe(
      `${step.input.commit} ${artifact.tree} ${goal.base.commit} Countersign\n` +
        `Fix the range\n\nCountersign-Goal: ${goal.id}\n`,
    );
    expect(await repo.git('rev-parse', 'HEAD', '--is-shallow-repository')).toBe(`${head}\nfalse`);
    expect(await repo.git('status', '--porcelain')).toBe(' M a');
    await repo.git('fsck', '--strict');

    await bench.workspaces.release(goal.id, goal.base);
    await it.land(step.input, true);
    expect(await repo.git('branch', '--list', branch)).toBe('');
  });

  test('invariant 5: a branch that appeared or moved is never overwritten', async () => {
    const { repo, goal, it } = await given('git.branch');
    const step = await it.plan({ branch: 'fix' });
    await repo.git('branch', 'fix');

    await expect(it.act(step)).rejects.toMatchObject(conflict);
    expect(await repo.git('rev-parse', 'fix')).toBe(goal.base.commit);
    expect(await it.state(step)).toBe('absent');

    await repo.git('branch', '-D', 'fix');
    await it.act(step);
    const undo = await it.plan(step.input, true);
    await repo.git('switch', 'fix');
    await expect(it.act(undo)).rejects.toThrow('is checked out');
    const theirs = await repo.commit('Their work');
    await repo.git('switch', 'main');
    await expect(it.act(undo)).rejects.toThrow('has moved');
    expect(await repo.git('rev-parse', 'fix')).toBe(theirs);
    expect(await it.state(step)).toBe('landed');
  });

  test('invariant 5: nor is one that appears in the middle of the push', async () => {
    const { repo, goal, it } = await given('git.branch');
    await repo.write({ '.git/hooks/pre-receive': '#!/bin/sh\ngit rev-parse HEAD >refs/heads/fix' });
    await chmod(join(repo.path, '.git/hooks/pre-receive'), 0o755);

    await expect(it.act(await it.plan({ branch: 'fix' }))).rejects.toMatchObject(conflict);

    expect(await repo.git('rev-parse', 'fix')).toBe(goal.base.commit);
  });

  test("the repository's own hook may refuse, and is quoted", async () => {
    const { repo, it } = await given('git.branch');
    await repo.write({ '.git/hooks/pre-receive': '#!/bin/sh\necho Frozen until Monday; exit 1' });
    await chmod(join(repo.path, '.git/hooks/pre-receive'), 0o755);

    await expect(it.act(await it.plan())).rejects.toThrow('Frozen until Monday');
  });

  test('refuses a bad or taken name, and a commit that is not the planned one', async () => {
    const { repo, goal, it } = await given('git.branch');
    for (const branch of ['a..b', '-x', 'a b', 'HEAD', 'x:main', 7]) {
      await expect(it.preflight({ branch })).rejects.toMatchObject({ code: 'invalid' });
    }
    await expect(it.preflight({ brunch: 'x' })).rejects.toThrow('brunch');
    await expect(it.preflight({ branch: 'main' })).rejects.toMatchObject(conflict);
    await expect(it.plan({ branch: 'main/x' })).rejects.toMatchObject(conflict);
    const step = await it.plan();
    step.input.commit = goal.base.commit;
    await expect(it.act(step)).rejects.toMatchObject(conflict);
    expect(await repo.git('branch')).toBe('* main');
  });

  test('keeps uncommitted changes in a commit of their own, even after an amend', async () => {
    const repo = await bench.repository(files);
    await repo.commit('Two');
    await repo.write({ mine: 'x' });
    const { commit, patch } = await readUncommitted(repo.path, bench.env);
    const dirty = { commit, patch: await putBlob(bench.db, patch) };
    const subject = await bench.deliver({ git: repo.path, dirty }, 'echo 1 > a');
    await repo.git('commit', '--amend', '--allow-empty', '-m', 'Amended');

    const step = await using('git.branch', subject).land({ branch: 'fix', message: 'Mend' });

    expect(step.consequence).toContain('uncommitted changes');
    expect(await repo.git('log', '--format=%s', '--name-only', 'fix~2..fix')).toBe(
      'Mend\n\na\nUncommitted changes\n\nmine',
    );
    expect(await repo.git('rev-parse', 'fix~2')).toBe(commit);
  });

  test('works at a URL, and in a shallow clone', async () => {
    const repo = await bench.repository(files);
    await repo.commit('Two');
    await repo.git('tag', '-a', 'v1', '-m', 'One');
    const daemon = ['daemon', '--inetd', '--export-all', '--enable=receive-pack'];
    const server = createServer({ pauseOnConnect: true }, (socket) => {
      const options = { env: bench.env, reject: false, buffer: false };
      const { stdin, stdout } = execa('git', [...daemon, `--base-path=${repo.path}`], options);
      socket.on('error', () => stdin.end()).pipe(stdin);
      stdout.pipe(socket);
    });
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    onTestFinished(() => void server.close());
    const url = `git://127.0.0.1:${server.address().port}/.git`;
    const shallow = bench.newPath();
    await repo.git('clone', '--depth=1', url, shallow);

    const sources = { [repo.path]: { git: url, ref: 'v1' }, [shallow]: { git: shallow } };
    for (const [folder, source] of Object.entries(sources)) {
      const subject = await bench.deliver(source, work);
      const it = using('git.branch', subject);
      const step = await it.land({ branch: 'fix' });
      expect(await bench.sh(folder, 'git rev-parse fix^{tree}')).toBe(subject.artifact.tree);
      await it.land(step.input, true);
    }
    const remote = using('git.apply', await bench.deliver({ git: url }, work));
    await expect(remote.preflight()).rejects.toThrow('is a URL');
  });
});

describe('git.apply', () => {
  const workingTreeOf = (repo) =>
    bench.sh(repo.path, 'export GIT_INDEX_FILE=.git/probe; git add -A; git write-tree');

  test('changes the working tree alone, and changes it back', async () => {
    const { repo, goal, artifact, it } = await given('git.apply');

    await it.land();

    expect(await workingTreeOf(repo)).toBe(artifact.tree);
    expect(await repo.git('write-tree')).toBe(goal.base.tree);
    await it.land({}, true);
    expect(await workingTreeOf(repo)).toBe(goal.base.tree);
    expect(existsSync(join(repo.path, 'new'))).toBe(false);
  });

  test('completes after a crash midway', async () => {
    const { repo, artifact, it } = await given('git.apply');
    const step = await it.plan();
    await bench.sh(repo.path, 'rm gone swap dir/b; mkdir swap; echo 1 > a');

    expect(await it.state(step)).toBe('incomplete');
    await expect(it.plan()).rejects.toMatchObject(conflict);
    await it.act(step);

    expect(await workingTreeOf(repo)).toBe(artifact.tree);
  });

  test('touches nothing if a file, a folder or HEAD has moved', async () => {
    const { repo, it } = await given('git.apply');
    const step = await it.plan();
    for (const script of [
      'echo mine > tool',
      'touch link',
      'touch dir/mine',
      'mkdir elsewhere; ln -s elsewhere new',
      'git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m On',
    ]) {
      await bench.sh(repo.path, script);
      const before = await workingTreeOf(repo);
      await expect(it.act(step), script).rejects.toMatchObject(conflict);
      expect(await workingTreeOf(repo)).toBe(before);
      await bench.sh(repo.path, 'git checkout -q .; git clean -qfd');
    }
  });

  test('keeps the line endings of someone who uses autocrlf', async () => {
    const { repo, artifact, it } = await given('git.apply');
    await bench.sh(repo.path, 'git config core.autocrlf true; rm -r *; git checkout -q .');

    await it.land();

    expect(await bench.sh(repo.path, 'cat a swap/in; echo end')).toBe('1\r\nin\r\nend');
    expect(await workingTreeOf(repo)).toBe(artifact.tree);
  });

  test("runs no filter that the Artifact's attributes call for", async () => {
    const { repo, it } = await given('git.apply', "echo '* filter=x' >.gitattributes; echo 1 >a");
    const marker = bench.newPath();
    for (const key of ['filter.x.clean', 'filter.x.smudge', 'core.fsmonitor']) {
      await repo.git('config', key, `touch ${marker}; true`);
    }

    await it.land();
    await it.land({}, true);

    expect(existsSync(marker)).toBe(false);
  });
});

describe('files.export', () => {
  test('writes the files of a Goal with no repository, and removes the unchanged ones', async () => {
    const subject = await bench.deliver({}, 'mkdir out; echo 1 > out/a; echo 2 > b');
    const it = using('files.export', subject);
    await expect(using('git.branch', subject).preflight()).rejects.toThrow('needs a repository');

    const step = await it.land();

    expect(step.input).toEqual({ to: join(bench.home.exports, subject.goal.id) });
    expect(await bench.sh(step.input.to, 'cat out/a b; echo mine >> b')).toBe('1\n2');
    const undo = await it.land(step.input, true);
    expect(undo.consequence).toContain('changed since: b');
    expect(await bench.sh(step.input.to, 'ls -A')).toBe('b');
  });

  test('a revert leaves a file that was there before', async () => {
    const it = using('files.export', await bench.deliver({}, 'echo 1 | tee a b'));
    const to = bench.newPath();
    await bench.sh('/', `mkdir ${to}; echo 1 > ${to}/a`);
    const step = await it.plan({ to });
    await it.act(step);

    await it.land(step.input, true);

    expect(await bench.sh(to, 'ls -A')).toBe('a');
  });

  test('overwrites nothing, and follows no symlink', async () => {
    const it = using('files.export', await bench.deliver({}, 'mkdir out; echo 1 | tee a out/b'));
    const to = bench.newPath();
    const step = await it.plan({ to });
    await bench.sh('/', `mkdir -p ${to}/elsewhere; echo 2 > ${to}/a`);

    await expect(it.act(step)).rejects.toMatchObject(conflict);
    expect(await bench.sh(to, 'cat a; rm a; ln -s elsewhere out')).toBe('2');
    await expect(it.act(step)).rejects.toMatchObject(conflict);

    expect(await bench.sh(to, 'find . -type f')).toBe('');
    await expect(it.preflight({ to: join(to, 'out') })).rejects.toThrow('is a symlink');
    await expect(it.preflight({ to: 'relative' })).rejects.toThrow('absolute');
    await expect(it.preflight({ to: bench.home.mirrors })).rejects.toThrow('data folder');
  });
});
