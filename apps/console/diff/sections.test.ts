import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { sectionsOf } from '@countersign/workflows/rules/diff-sections';
import { quoteLines } from '@countersign/workflows/rules/line-comments';
import { applyPatch } from 'diff';
import { expect, onTestFinished, test } from 'vitest';
import { hunksBetween } from './between';
import { filesIn, treeOf } from './folders';
import { highlight } from './highlight';
import { languageOf } from './languages';
import { parseSection, placeOf } from './rows';
import { compareVersions, placeComments } from './versions';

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

function versionOf(base, files) {
  const sections = sectionsOf(
    diffOf(base, ({ write, at }) => {
      for (const [path, text] of Object.entries(files)) {
        if (text === null) rmSync(at(path));
        else write({ [path]: text });
      }
    }),
  );
  const changeTo = (path) =>
    files[path] === null ? 'deleted' : path in base ? 'modified' : 'added';
  return {
    sections,
    diffCut: false,
    files: [...sections.keys()].map((path) => ({
      path,
      change: changeTo(path),
      binary: path === 'binary',
    })),
  };
}

test('two versions are compared file by file, binary ones too', () => {
  const base = { kept: 'a\n', back: 'a\n' };
  const earlier = versionOf(base, {
    binary: '\0a',
    back: null,
    gone: '1',
    text: '1',
    same: '1',
    zcut: '1',
  });
  const later = versionOf(base, { binary: '\0b', kept: null, text: '2', same: '1', zcut: '1' });

  const { files, unknown } = compareVersions(earlier, { ...later, diffCut: true });

  expect(
    files.map((file) => `${file.path} ${file.change} +${file.additions} -${file.deletions}`),
  ).toEqual([
    'back added +1 -0',
    'binary modified +0 -0',
    'gone deleted +0 -1',
    'kept deleted +0 -1',
    'text modified +1 -1',
  ]);
  expect(unknown).toEqual(['zcut']);
});

test('the diff between two versions leads from the one to the other, at the right line numbers', () => {
  let seed = 8;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const edited = (text) => {
    const lines = text.split('\n');
    for (let edits = random(5); edits > 0; edits -= 1) {
      const added = Array.from(
        { length: random(4) },
        () => ['-- x', '++ y', '', `new ${random(9)}`][random(4)],
      );
      lines.splice(random(lines.length + 1), random(4), ...added);
    }
    return lines.join('\n');
  };
  const paths = Array.from({ length: 200 }, (_, index) => `f${index}`);
  const filesOf = (textFor) => Object.fromEntries(paths.map((path) => [path, textFor(path)]));
  const base = filesOf(() =>
    Array.from({ length: random(80) }, (_, line) => `line ${line}\n`).join(''),
  );
  const first = filesOf((path) => edited(base[path]));
  const second = filesOf((path) => edited((random(2) ? first : base)[path]));
  const [earlier, later] = [first, second].map((files) => versionOf(base, files).sections);

  for (const path of paths) {
    const hunks = hunksBetween(earlier.get(path) ?? '', later.get(path) ?? '');
    const patch = ['--- a/f', '+++ b/f', ...hunks, ''].join('\n');
    expect(applyPatch(first[path], patch)).toBe(second[path]);
    for (const { text, before, after } of parseSection(patch).rows) {
      if (before) expect(first[path].split('\n')[before - 1]).toBe(text);
      if (after) expect(second[path].split('\n')[after - 1]).toBe(text);
    }
  }
});

test('a comment follows its line into the comparison, or stands apart', () => {
  const [earlier, later] = ['1\n', '2\n'].map((a) => versionOf({}, { a, b: 'x\n' }));
  const on = (path) => ({ path, side: 'after', line: 1 });

  expect(placeComments([on('a'), on('b')], compareVersions(earlier, later).files)).toEqual({
    placed: [{ ...on('a'), side: 'before' }],
    apart: [on('b')],
  });
});

test('the service finds each line where the page shows it', () => {
  const lines = Array.from({ length: 40 }, (_, line) => `@@ -${line} +${line} @@`);
  const changed = lines.toSpliced(30, 2, '-- 退款').toSpliced(3, 1, 'diff --git', '++ b');
  const diff = diffOf({ '订单 a': lines.join('\n') }, ({ write }) =>
    write({ '订单 a': changed.join('\n') }),
  );
  const rows = parseSection(sectionsOf(diff).get('订单 a')).rows.filter(placeOf);
  const drafts = rows.map((row) => ({ path: '订单 a', ...placeOf(row), text: 'Why?' }));

  expect(quoteLines(diff, drafts).map(({ quote }) => quote)).toEqual(rows.map(({ text }) => text));
  expect(() => quoteLines(diff, [{ ...drafts[0], line: 20 }])).toThrow('does not show line 20');
});

test('colours run across lines but not across sides, and leave a long line plain', async () => {
  const long = `'${'x'.repeat(500)}'`;
  const diff = diffOf({ 'a.ts': '/* old\n' }, ({ write }) =>
    write({ 'a.ts': `const a = \`<b>\nb\`;\n${long}\n` }),
  );
  const { rows } = parseSection(diff);

  const tokens = await highlight(languageOf('src/a.ts'), rows);

  expect(rows.slice(1).map((row) => tokens.get(row)?.[0])).toEqual([
    { text: '/* old', scope: 'comment' },
    { text: 'const', scope: 'keyword' },
    { text: 'b`', scope: 'string' },
    undefined,
  ]);
});

test('the tree joins folders that hold nothing else, and lists folders first', () => {
  const tree = treeOf(['a', 'src/cart/x/1', 'src/cart/2'].map((path) => ({ path })));

  expect(tree.folders).toMatchObject([{ name: 'src/cart', folders: [{ name: 'x' }] }]);
  expect(filesIn(tree).map(({ path }) => path)).toEqual(['src/cart/x/1', 'src/cart/2', 'a']);
});
