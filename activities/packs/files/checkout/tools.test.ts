import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeBench } from '@countersign/test/harness/sandbox-bench';
import { Submission } from '@countersign/workflows/protocol/goal';
import { expect, test, vi } from 'vitest';
import { checkTool } from './check';
import { readingTools } from './reading';
import { writingTools } from './writing';

const tools = [...readingTools, ...writingTools, checkTool];

async function checkoutWith(files, fields = {}, request = {}) {
  const bench = makeBench();
  const at = (path) => join(bench.checkout, path);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content, { mode: 0o755 });
  }
  const attachments = dirname(bench.write('user/.countersign/scratch/attached/notes.md', 'Hello'));
  const sandbox = await bench.open({ attachments, ...request });
  const goal = { submission: Submission.parse({ kind: 'goal', title: 'Work', ...fields }) };
  const run = (name, input, signal = new AbortController().signal) =>
    tools.find((it) => it.descriptor.id === `files.${name}`).run(input, { goal, sandbox, signal });
  return { bench, sandbox, at, run, bytes: (path) => readFileSync(at(path)) };
}

test('list, grep and read say what they cut, and how to get the rest', async () => {
  const numbers = Array.from({ length: 3000 }, (_, index) => `line ${index + 1}`);
  const many = numbers.slice(0, 400).map((name) => [`many/a file named ${name}.txt`, '']);
  const { run, bench } = await checkoutWith({
    ...Object.fromEntries(many),
    ...{ 'src/long.js': numbers.join('\r\n'), 'src/wide.js': `${'x'.repeat(7000)}needle` },
    ...{ '.gitignore': 'built/\n', 'built/out.js': 'needle', 'logo.png': 'needle\0' },
  });
  execFileSync('git', ['init', '--quiet'], { cwd: bench.checkout });

  expect(await run('list', { glob: '*.js' })).toEqual({
    files: ['src/long.js', 'src/wide.js'],
    total: 2,
  });
  expect((await run('list', { path: 'built' })).files).toEqual(['built/out.js']);
  const first = await run('list', { path: 'many' });
  const rest = await run('list', { path: 'many', skip: first.files.length });
  expect(first.cut).toContain(`skip: ${first.files.length}`);
  expect(rest.files[0] > first.files.at(-1)).toBe(true);

  expect(await run('grep', { pattern: 'NEEDLE', ignoreCase: true })).toEqual({
    matches: [`src/wide.js:1:…${'x'.repeat(80)}needle`],
    total: 1,
    cut: expect.stringContaining('1 file not searched'),
  });
  const all = await run('grep', { pattern: '\\d$', path: 'src' });
  expect(all).toMatchObject({ total: 3000, cut: expect.stringContaining('more lines') });
  expect(JSON.stringify(all).length).toBeLessThan(6200);

  expect(await run('read', { path: 'src/long.js', from: 2, to: 3 })).toEqual({
    text: 'line 2\nline 3',
    from: 2,
    to: 3,
    lines: 3000,
  });
  const start = await run('read', { path: 'src/long.js' });
  expect(start.cut).toBe(`${3000 - start.to} more lines: give from: ${start.to + 1}`);
  expect((await run('read', { path: 'src/wide.js' })).cut).toContain('column: 6001');
  expect((await run('read', { path: 'src/wide.js', column: 7001 })).text).toBe('needle');
  expect((await run('read', { path: '/sandbox/attachments/notes.md' })).text).toBe('Hello');
  await expect(run('read', { path: 'logo.png' })).rejects.toThrow('is binary');
  await expect(run('read', { path: 'src/long.js', from: 3001 })).rejects.toThrow('has 3000 lines');
  await expect(run('grep', { pattern: 'sum(' })).rejects.toThrow('Put a backslash');
});

test('an edit is exact, and keeps line endings, encoding and mode, in one process', async () => {
  const encodings = {
    lf: (text) => Buffer.from(text),
    crlf: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
    mixed: (text) => Buffer.from(`${text.replaceAll('\n', '\r\n')}\nunix\n`),
    bom: (text) => Buffer.from(`\ufeff${text}`),
    little: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    big: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    latin: (text) => Buffer.from(text, 'latin1'),
  };
  const before = Object.entries(encodings).map(([path, encode]) => [
    path,
    encode('café\n(a)\nb b'),
  ]);
  const { run, bytes, at, sandbox } = await checkoutWith(Object.fromEntries(before));
  const start = vi.spyOn(sandbox, 'start');

  for (const [path, encode] of Object.entries(encodings)) {
    await run('edit', { path, old: 'é\n(a)', new: 'è\n$&\nc' });
    expect(bytes(path), path).toEqual(encode('cafè\n$&\nc\nb b'));
  }
  await expect(run('edit', { path: 'lf', old: 'b', new: 'x' })).rejects.toThrow(
    /occurs 2 times in lf, not 1.*line 4, 4/,
  );
  await expect(run('edit', { path: 'lf', old: 'z', new: 'x' })).rejects.toThrow('occurs 0 times');
  await expect(run('edit', { path: 'latin', old: 'caf', new: '价' })).rejects.toThrow(
    'cannot hold',
  );
  expect(await run('edit', { path: 'lf', old: 'b', new: 'x', count: 2 })).toEqual({ replaced: 2 });
  expect(`${bytes('lf')}`).toBe('cafè\n$&\nc\nx x');
  expect(statSync(at('lf')).mode & 0o100).toBe(0o100);
  expect(start).toHaveBeenCalledTimes(1);
});

test('write, move and delete overwrite nothing unasked', async () => {
  const { run, bytes, at } = await checkoutWith({ 'dos.txt': 'a\r\n' });

  await run('write', { path: 'new/deep/a.txt', text: '价格\n' });
  await expect(run('write', { path: 'dos.txt', text: 'b\n' })).rejects.toThrow('overwrite: true');
  await run('write', { path: 'dos.txt', text: 'b\n', overwrite: true });
  await expect(run('move', { from: 'new/deep/a.txt', to: 'dos.txt' })).rejects.toThrow('exists');
  await expect(run('delete', { path: 'new' })).rejects.toThrow('is a folder');
  await run('move', { from: 'new/deep/a.txt', to: 'other/b.txt' });
  expect([`${bytes('dos.txt')}`, `${bytes('other/b.txt')}`]).toEqual(['b\r\n', '价格\n']);
  await run('delete', { path: 'dos.txt' });

  expect((await run('list', {})).files).toEqual(['other/b.txt']);
  expect(existsSync(at('new'))).toBe(false);
});

test.each([true, false])(
  'paths stay in the checkout and its scope (confined: %s)',
  async (confined) => {
    const files = { 'src/a.js': 'a', 'test/a.js': 'a', '.git/config': 'a' };
    const { run, at, bench, bytes, sandbox } = await checkoutWith(
      files,
      { workspace: { write: ['src'] } },
      { confined },
    );
    const outside = bench.write('user/private/file', 'private');
    symlinkSync(outside, at('src/link'));
    symlinkSync(dirname(outside), at('src/folder'));
    symlinkSync('../test', at('src/tests'));
    const write = (path) => run('write', { path, text: 'changed', overwrite: true });

    for (const [path, reason] of [
      ['../home/x', 'outside the checkout'],
      [outside, 'outside the checkout'],
      ['src/../.GIT/config', 'is in .git'],
      ['src/link', 'is a symlink'],
      ['src/folder/file', 'is a symlink'],
      ['src/tests/a.js', 'is a symlink'],
    ]) {
      await expect(run('read', { path })).rejects.toThrow(reason);
      await expect(write(path)).rejects.toThrow(reason);
    }
    await expect(write('src/../test/a.js')).rejects.toThrow("outside the Goal's write scope (src)");
    await expect(run('move', { from: 'test/a.js', to: 'src/b.js' })).rejects.toThrow('write scope');
    await expect(write(`${sandbox.paths.attachments}/notes.md`)).rejects.toThrow('read-only');
    expect((await run('grep', { pattern: 'private' })).matches).toEqual([]);
    await run('delete', { path: 'src/link' });
    expect([readFileSync(outside, 'utf8'), `${bytes('test/a.js')}`]).toEqual(['private', 'a']);
  },
);

test('a pattern that never ends leaves the worker free, and a cancel ends it', async () => {
  const { run } = await checkoutWith({ a: `${'a'.repeat(60)}!` });
  await run('list', {});
  await expect(run('grep', { pattern: '^(a+)+$' }, AbortSignal.timeout(100))).rejects.toThrow(
    'was ended',
  );
  expect((await run('grep', { pattern: '!' })).total).toBe(1);
});

test("a check is one of the Goal's, judged as the verifier does, with short output", async () => {
  const checks = [
    { name: 'passes', run: 'cat a', expect: 'here' },
    { name: 'silent', run: 'true', expect: 'here' },
    { name: 'loud', run: 'seq 9000; echo "not ok 7 - sums"; seq 9000; exit 3' },
  ];
  const { run } = await checkoutWith({ a: 'here' }, { done: { checks } });

  expect(await run('check', {})).toEqual({ passed: true, output: 'here' });
  expect((await run('check', { name: 'silent' })).problem).toContain('does not match');
  const loud = await run('check', { name: 'loud' });
  expect(loud).toMatchObject({ passed: false, problem: 'exit code 3', cut: expect.any(String) });
  expect(loud.output).toContain('not ok 7 - sums');
  expect(loud.output.length).toBeLessThan(4200);
  await expect(run('check', { name: 'ls' })).rejects.toThrow('one of: "passes", "silent", "loud"');
});
