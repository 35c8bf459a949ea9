import { readText } from '@countersign/activities/documents/read-text';
import { createCompiler } from '@countersign/activities/expressions/expression';
import { fillTemplates } from '@countersign/activities/expressions/template';
import { parseEndpoint } from '@countersign/activities/gateway/door/hosts';
import {
  expressionsIn,
  fillText,
  isUnclosed,
  literally,
  soleExpressionIn,
} from '@countersign/activities/playbooks/templates';
import {
  canonicalRepository,
  isListedRepository,
} from '@countersign/activities/settings/repositories';
import { decodeText } from '@countersign/cli/files/decode-text';
import { Duration, durationMs } from '@countersign/workflows/protocol/duration';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { editedTests, outsideScope } from '@countersign/workflows/rules/scope';
import { checkSchedule, nextSlot } from '@countersign/workflows/rules/slots';
import { expect } from 'vitest';
import { bytesOf, fuzz } from './fuzz';

const placeholder = (source: string) => `\${{ ${source} }}`;

fuzz('definition files', {
  samples: [
    'kind: agent\nname: a\nadapter: command\ncommand: &c [sh, -c, "true"]\ntimeout: 1h30m\n---\nkind: budget\nname: b\nscope: organization\nperiod: month\nusd: 500\n',
    'kind: goal\ntitle: Fix it\nworkspace: { git: "https://example.com/a/b", network: [example.com] }\ndone:\n  checks:\n    - run: |\n        npm test\n',
    '{"kind": "policy", "name": "p", "rules": [{"name": "r", "gates": ["adopt"], "when": "change.paths.all(p, p.startsWith(\'docs/\'))", "effect": "allow"}]}',
    `kind: playbook\nname: p\ninputs: { who: { type: string } }\ntriggers: [{ cron: "0 3 * * *", timezone: Europe/Berlin }]\ngoal:\n  title: Greet ${placeholder('inputs.who')}\n`,
    'kind: watch\nname: w\nsources: [{ name: s, file: /rows.csv, record: { object: row.id } }]\nscore: { risk: { weight: 1, value: record.data.risk / 10 } }\nlevels: { notice: 0.5 }\n',
  ],
  read(text) {
    for (const found of readText('fuzzed.yaml', text)) {
      expect('message' in found ? found.message : found.value.kind).toMatch(/\w/);
    }
  },
  longest: 30_000,
});

fuzz("a definition file's encoding", {
  samples: ['kind: goal\r\ntitle: Caf\xC3\xA9\r\n', '\xFF\xFEa\0:\0\r\0\n\0', '\xEF\xBB\xBFa: 1\r'],
  regressions: ['\r'.repeat(200_000)],
  read(text) {
    const decoded = decodeText(bytesOf(text));
    if ('text' in decoded) expect(/[\r\0]/.test(decoded.text)).toBe(false);
    else expect(decoded.line).toBeGreaterThan(0);
  },
});

fuzz('durations', {
  samples: ['90s', '1h30m', '1.5 d', '2w 3d 250ms'],
  regressions: ['1'.repeat(200_000)],
  read(text) {
    if (Duration.safeParse(text).success) expect(Number.isSafeInteger(durationMs(text))).toBe(true);
  },
});

fuzz('cron', {
  samples: [
    '0 6 * * 1-5',
    '5-50/20 */11 1 feb-nov/3 *',
    '0 0 * * SUN,wed-Fri',
    '@weekly',
    '0 0 29 2 *',
  ],
  read(cron) {
    const timing = { cron, timezone: 'Europe/Berlin' };
    const now = Date.UTC(2026, 2, 28);
    if (cron && checkSchedule(timing).length === 0)
      expect(nextSlot(timing, now)).toBeGreaterThan(now);
  },
});

const paths = ['src/a.ts', 'docs/.x/y z.md', `${'a'.repeat(60)}/${'a/'.repeat(30)}b`];

fuzz('the globs of a write scope', {
  samples: ['src/**/*.{ts,tsx}', '!docs/[a-z]?.md', './a/*/+(b|c)/', '**/a*a*b'],
  read(glob) {
    // picomatch backtracks on more than four stars in one name, which the manual gives as a limit.
    if (!glob || glob.split(/[/,|]/).some((name) => name.split(/\*+/).length > 5)) return;
    expect(paths).toEqual(expect.arrayContaining(outsideScope(paths, [glob])));
  },
  longest: 400,
});

fuzz('the paths that an agent changed', {
  samples: ['src/a.test.ts', 'a/b/tests/c_test.go', 'x/tsconfig.base.json'],
  read(path) {
    expect(outsideScope([path], ['docs/**/*.md', '!**/*.test.*']).length).toBeLessThanOrEqual(1);
    expect(editedTests([path], ['sh check.sh']).length).toBeLessThanOrEqual(1);
  },
  longest: 900,
});

fuzz('addresses of repositories', {
  samples: [
    'https://me@Example.com:443/acme/library.git/',
    'git@example.com:acme/*.git',
    'ssh://*.example.com/**',
  ],
  async read(text) {
    expect(canonicalRepository(text)?.split('/') ?? []).not.toContain('..');
    expect(await isListedRepository('https://example.org/../a', [text])).toBe(false);
    expect(await isListedRepository(text, ['https://example.org/none'])).toBe(false);
  },
  refusal: CountersignError,
});

fuzz('hosts and ports', {
  samples: ['example.com', 'Example.COM.:8443', '[2001:db8::1]:80', '192.0.2.1:65535'],
  read: (text) =>
    expect(parseEndpoint(text)?.port ?? 1).toSatisfy((port) => port > 0 && port < 65_536),
});

const compile = createCompiler({ goal: 'map' }, { loopDepth: 1 });

fuzz('expressions', {
  samples: [
    'goal.title.matches("^(a+)+$") && goal.usd * 2 > 1',
    'goal.paths.all(p, p.startsWith("d")) ? [1][0] : -size({"a": 1})',
  ],
  regressions: [`${'-'.repeat(100_000)}1`, `"".matches("${'😀'.repeat(50_000)}")`],
  read(text) {
    try {
      compile(text).evaluate({ goal: { title: `${'a'.repeat(50)}b`, usd: 0.5, paths } });
    } catch (error) {
      // A mistake in CEL is told with the library's own errors, and none of JavaScript's.
      expect([TypeError, RangeError, ReferenceError], error.stack).not.toContain(error.constructor);
    }
  },
});

const templates = [
  `Fix ${placeholder('goal.title')} for ${placeholder('goal.usd * 2')}`,
  placeholder('goal.title'),
];

fuzz("an adoption's templates", {
  samples: templates,
  regressions: ['${{'.repeat(100_000)],
  read: (title) =>
    expect(fillTemplates({ title }, { goal: { title: 'it', usd: 1 } }).title).toBeTypeOf('string'),
  refusal: CountersignError,
  longest: 20_000,
});

fuzz("a Playbook's templates", {
  samples: templates,
  regressions: ['${{'.repeat(100_000)],
  read(text) {
    if (soleExpressionIn(text) !== null) expect(expressionsIn(text)).toHaveLength(1);
    if (isUnclosed(text)) expect(text.includes('${{')).toBe(true);
    expect(fillText(literally(text), (source) => JSON.parse(source)) === text).toBe(true);
  },
});
