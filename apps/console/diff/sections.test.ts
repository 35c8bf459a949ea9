import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseSection } from './rows';
import { compareVersions, sectionsOf } from './sections';

/** What real git prints for the step from `before` to whatever `change` leaves. */
function diffOf(before, change, quotePath = true) {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-diff-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const git = (...words) =>
    execFileSync('git', ['-c', `core.quotePath=${quotePath}`, ...words], {
      cwd: folder,
      env: { PATH: process.env.PATH },
      encoding: 'utf8',
    });
  const write = (files) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  };
  const tree = () => {
    git('add', '--all');
    return git('write-tree').trim();
  };
  git('init', '--quiet');
  write(before);
  const base = tree();
  change({ write, at: (path) => join(folder, path) });
  return git('diff', '--no-renames', base, tree());
}

const additions = (section) =>
  parseSection(section)
    .rows.filter((row) => row.kind === 'add')
    .map((row) => row.text);

test.each([true, false])(
  'lines stay under their own file, whatever its name (quotePath %s)',
  (quotePath) => {
    const names = [
      'a.js',
      'x b/a.js',
      'a.js 2026-01-01 10:00:00 +0000',
      '"a.js"',
      'ü\u202e.js',
      'two\nlines\t\\😀',
    ];
    const files = Object.fromEntries(
      names.map((name, index) => [name, `file ${index}\ndiff --git a/a.js b/a.js\n`]),
    );
    const sections = sectionsOf(diffOf({}, ({ write }) => write(files), quotePath));
    expect([...sections.keys()].sort()).toEqual(names.toSorted());
    for (const [index, name] of names.entries()) {
      expect(additions(sections.get(name))).toEqual([`file ${index}`, 'diff --git a/a.js b/a.js']);
    }
  },
);

test('rows carry their line numbers, and the words that differ', () => {
  const diff = diffOf({ a: 'one\nnew UserManager();\nend' }, ({ write }) =>
    write({ a: 'one\nnew UserService();\nend' }),
  );
  expect(parseSection(sectionsOf(diff).get('a')).rows.slice(1)).toEqual([
    { kind: 'normal', text: 'one', before: 1, after: 1 },
    { kind: 'del', text: 'new UserManager();', before: 2, differs: [4, 15] },
    { kind: 'add', text: 'new UserService();', after: 2, differs: [4, 15] },
    { kind: 'normal', text: 'end', before: 3, after: 3 },
    { kind: 'note', text: 'No newline at end of file' },
  ]);
});

test('a change of mode is told, and a file that becomes a link shows both sides', () => {
  const sections = sectionsOf(
    diffOf({ run: 'x\n', link: 'old\n' }, ({ at }) => {
      chmodSync(at('run'), 0o755);
      rmSync(at('link'));
      symlinkSync('run', at('link'));
    }),
  );
  expect(parseSection(sections.get('run'))).toEqual({ rows: [], mode: 'made executable' });
  const link = parseSection(sections.get('link'));
  expect(link.mode).toBe('symbolic link');
  expect(link.rows.map((row) => row.text)).toEqual(expect.arrayContaining(['old', 'run']));
});

test('two versions are compared file by file, binary ones too', () => {
  const version = (files) => ({
    paths: Object.keys(files),
    sections: sectionsOf(diffOf({}, ({ write }) => write(files))),
  });
  const earlier = version({ binary: '\0a', cut: '1', gone: '1', text: '1', zsame: '1' });
  const later = version({ binary: '\0b', cut: '1', text: '2', zsame: '1', zz: '1' });
  later.sections.delete('cut');
  expect(Object.fromEntries(compareVersions(earlier, later))).toEqual({
    binary: 'changed',
    cut: 'unknown',
    gone: 'dropped',
    text: 'changed',
    zsame: 'same',
    zz: 'new',
  });
});
