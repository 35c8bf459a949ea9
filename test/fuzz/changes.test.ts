import { renderMarkdown } from '@countersign/activities/packs/email/render-markdown';
import { agentsWords, hasMarker, inline } from '@countersign/activities/packs/github/markdown';
import { waitAskedBy } from '@countersign/activities/packs/github/rate-limit';
import { listChanges } from '@countersign/activities/workspaces/diff';
import { readContents, readTree } from '@countersign/activities/workspaces/objects';
import { parseLineFlag } from '@countersign/cli/commands/gate/line-flag';
import { tableRows } from '@countersign/console/artifact/table-rows';
import { addsHiddenCharacters, parseSection } from '@countersign/console/diff/rows';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { sectionsOf } from '@countersign/workflows/rules/diff-sections';
import { quoteLines } from '@countersign/workflows/rules/line-comments';
import { expect } from 'vitest';
import { bytesOf, fuzz } from './fuzz';

const diffs = [
  'diff --git a/a.ts b/a.ts\nindex 1..2 100644\n--- a/a.ts\n+++ b/a.ts\n@@ -1,2 +1,2 @@ f()\n same\n-old words\n+new words\n\\ No newline at end of file\n' +
    'diff --git "a/caf\\303\\251\\t" "b/caf\\303\\251\\t"\nold mode 100644\nnew mode 100755\n',
];

fuzz('diffs, as the console shows them', {
  samples: diffs,
  regressions: ['diff --git a/a b/a\n@@ -1 +1 @@\n\\ No newline at end of file\n'],
  read(text) {
    for (const section of sectionsOf(text).values()) {
      expect(parseSection(section).rows.length).toBeLessThanOrEqual(section.split('\n').length);
      if (addsHiddenCharacters(section)) expect(section.includes('\n+')).toBe(true);
    }
  },
});

fuzz('diffs, as a comment quotes them', {
  samples: diffs,
  read(text) {
    const [{ quote }] = quoteLines(text, [{ path: 'a.ts', side: 'after', line: 2, text: 'Why?' }]);
    expect(quote.length).toBeLessThanOrEqual(201);
  },
  refusal: CountersignError,
});

fuzz('--line', {
  samples: ['src/cart.js:12:Round here', 'a:b.txt:-3: gone: why?'],
  read: (text) => expect(parseLineFlag(text).line).toBeGreaterThan(0),
  refusal: CountersignError,
});

const gitThatPrints = (text: string) => ({ bytes: async () => bytesOf(text) });

fuzz("git's lists of files", {
  samples: [
    '100644 blob 0a1b      12\tsrc/a\tb.ts\x00160000 commit 2c3d       -\tlib\0',
    '3\t1\ta.ts\0-\t-\tcaf\xC3\xA9.png\0',
  ],
  async read(text) {
    const entries = await readTree(gitThatPrints(text), 'tree');
    expect([...entries.values()].some(({ sizeBytes }) => Number.isNaN(sizeBytes))).toBe(false);
    const tree = { id: 'tree', entries };
    const changes = await listChanges(gitThatPrints(text), tree, tree);
    expect(changes.every(({ path }) => path.isWellFormed())).toBe(true);
  },
});

fuzz("git's contents of files", {
  samples: ['3\nabc\n2\n\n\n\n'],
  read: (text) =>
    readContents(gitThatPrints(text), ['a', 'b']).then(
      (contents) => expect([...contents.keys()]).toEqual(['a', 'b']),
      (error) => expect(error.message).toContain('lacks the object'),
    ),
});

const table = 'id,note\n1,"a, ""b"""\n2,c\n';

fuzz('a changed table', {
  samples: [table],
  read(text) {
    try {
      tableRows('a.csv', table, text);
    } catch (error) {
      expect(error.code, error.stack).toMatch(/^(CSV_|INVALID_)/);
    }
  },
  longest: 20_000,
});

const markdown = [
  '# Report\n\n> **Done** by @me, see #1 and ![x](https://example.com/x.png) <script>\n\n- [x] [a](javascript:b)\n\n| a | b |\n| - | - |\n| `1` | ~~2~~ |\n\n```js\n<!-- countersign:a -->\n```\n',
];

fuzz("an agent's words in a pull request", {
  samples: markdown,
  read(text) {
    for (const written of [agentsWords('agent', text), inline(text)]) {
      expect(hasMarker(written) || /[@#]\w/.test(written)).toBe(false);
    }
  },
});

fuzz("an agent's words in a mail", {
  samples: markdown,
  read: (text) => expect(/<script|<img|href="javascript/i.test(renderMarkdown(text))).toBe(false),
  longest: 2000,
});

fuzz("GitHub's Retry-After", {
  samples: ['60', '1772633100', 'Wed, 04 Mar 2026 14:05:00 GMT'],
  read(text) {
    const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': text, date: text };
    for (const headers of [{ 'retry-after': text }, spent]) {
      const waitMs = waitAskedBy({ status: 429, headers, data: null }, 0);
      expect(waitMs).toBeGreaterThanOrEqual(1000);
      expect(new Date(Date.now() + waitMs).getTime()).not.toBeNaN();
    }
  },
});
