import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { readDocuments } from './read-documents';

const folder = await mkdtemp(join(tmpdir(), 'countersign-files-'));
afterAll(() => rm(folder, { recursive: true }));

async function read(content: string | Buffer) {
  await writeFile(join(folder, 'a.yaml'), content);
  const { definitions, goals } = await readDocuments([join(folder, 'a.yaml')]);
  return [...definitions, ...goals].map(({ value }) => value);
}

async function refusal(content: string | Buffer) {
  const error = await read(content).then(
    () => expect.unreachable('the file was accepted'),
    (thrown) => thrown,
  );
  return { code: error.code, message: error.message.replaceAll(`${folder}/`, '') };
}

const agent = { kind: 'agent', name: 'a', adapter: 'command', command: ['sh'] };
const goal = { kind: 'goal', title: 'Café', brief: 'one\ntwo\n' };
const agentYaml = 'kind: agent\nname: a\nadapter: command\n';
const goalYaml = 'kind: goal\ntitle: t\n';
const plain = `${agentYaml}command: [sh]\n---\nkind: goal\ntitle: Café\nbrief: |\n  one\n  two\n`;
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

describe('the same documents, saved in other ways', () => {
  test.each(
    Object.entries({
      plain,
      'with a byte order mark': `\uFEFF${plain}`,
      'with CRLF': plain.replaceAll('\n', '\r\n'),
      'as UTF-16 from PowerShell': utf16(`\uFEFF${plain.replaceAll('\n', '\r\n')}`),
      'as big-endian UTF-16': utf16(`\uFEFF${plain}`).swap16(),
      'as UTF-16 with no mark': utf16(plain),
      'with empty documents': `---\n# nothing\n---\n${plain}---\n`,
      'as a JSON list with tabs': JSON.stringify([agent, goal], null, '\t'),
      'as JSON lines': `${JSON.stringify(agent)}\n${JSON.stringify(goal)}\n`,
      'as jq prints them': [agent, goal].map((it) => JSON.stringify(it, null, 2)).join('\n'),
      'with a $schema for the editor': JSON.stringify([{ $schema: './s.json', ...agent }, goal]),
    }),
  )('%s', async (_name, content) => {
    expect(await read(content)).toMatchObject([agent, goal]);
  });
});

test('text that YAML would read as a number or a boolean stays as it was typed', async () => {
  const documents = await read(
    `${agentYaml}command: [sleep, 010]\nenv: { PYTHON: 3.10 }\n---\n` +
      'kind: goal\ntitle: 2024\nworkspace: { ref: 12e4567 }\ndone: { checks: [{ run: true }] }\n',
  );
  expect(documents).toMatchObject([
    { command: ['sleep', '010'], env: { PYTHON: '3.10' } },
    { title: '2024', workspace: { ref: '12e4567' }, done: { checks: [{ run: 'true' }] } },
  ]);
});

test('anchors and merges work', async () => {
  const [merged] = await read(
    `${goalYaml}done:\n  checks:\n    - &c { run: a, timeout: 1m }\n    - { <<: *c, run: b }\n`,
  );
  expect(merged).toMatchObject({ done: { checks: [{ run: 'a' }, { run: 'b', timeout: '1m' }] } });
});

test.each([
  [`${goalYaml}breif: x`, 'a.yaml:3: breif: Unknown field. Did you mean "brief"?'],
  [`${goalYaml}checks: []`, 'a.yaml:3: checks: Unknown field here. It belongs under "done"'],
  [`${goalYaml}budget:\n  usd: $2`, 'a.yaml:4: budget.usd: Give a plain number'],
  [`${goalYaml}budget:\n  time: 30`, 'a.yaml:4: budget.time: Give a duration with a unit'],
  [
    `${goalYaml}done:\n  checks:\n    - run: a\n    - name: b`,
    ':6: done.checks[1].run: This field is required',
  ],
  [`${goalYaml}done:\n  checks: [npm test]`, 'Its fields are name, run'],
  [`${goalYaml}risk: hihg`, 'Did you mean "high"?'],
  [`${goalYaml}workspace:\n  write:`, ':4: workspace.write: This has no value'],
  [`${goalYaml}version: 2`, 'reads only version 1'],
  [`${goalYaml}title: u`, 'a.yaml:3: "title" is a duplicate of line 2'],
  [`${goalYaml}${goalYaml}`, 'Put a line of --- between documents'],
  [`${goalYaml}budget:\n\tusd: 2`, 'a.yaml:4: YAML does not allow tabs'],
  ['kind: goal\ntitle: Fix: the thing', 'a.yaml:2: Put a value that holds ": " in quotes'],
  [`${goalYaml}done:\n  checks:\n    - run: ! grep TODO a`, 'a.yaml:5: YAML reads a leading "!"'],
  [`${goalYaml}workspace: { write: [*.ts] }`, 'put the whole value in quotes'],
  [`${goalYaml}__proto__: { a: 1 }`, 'a.yaml:3: __proto__: Unknown field'],
  ['{\n "kind": "goal"\n "title": "t"\n}', 'a.yaml:3: '],
  [`\`\`\`yaml\n${goalYaml}\`\`\`\n`, 'a.yaml:1: This is a Markdown fence'],
  [`${goalYaml}budget:\n\u00A0\u00A0usd: 2`, 'a.yaml:4: This line has a no-break space'],
  ['// mine\n{ "kind": "goal" }', 'a.yaml:1: Comments start with #'],
  ['kind: gaol', 'Did you mean "goal"?'],
  ['title: t', 'Each document needs a kind'],
  ['just words', 'Each document needs a kind'],
  ['# nothing\n', 'This file is empty'],
  ['kind: watch\nname: p', 'a.yaml:1: sources: This field is required'],
  [`${goalYaml}arena: { agents: [a] }`, 'a.yaml:3: arena.agents: '],
  [
    `${agentYaml}command: [a]\n---\n${agentYaml}command: [b]`,
    ':7: name: The agent "a" is also defined at a.yaml:2',
  ],
])('%j is refused with its place and a way to mend it', async (content, expected) => {
  expect(await refusal(content)).toEqual({
    code: 'invalid',
    message: expect.stringContaining(expected),
  });
});

test.each([
  ['windows-1252', 'Größe im Café', '4772f6df6520696d20436166e9'],
  ['gb18030', '北京仓库温度过高', 'b1b1bea9b2d6bfe2cec2b6c8b9fdb8df'],
])('%s is read, and the guess is told', async (encoding, title, hex) => {
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => stderr.mockRestore());
  expect(
    await read(Buffer.concat([Buffer.from('kind: goal\ntitle: '), Buffer.from(hex, 'hex')])),
  ).toMatchObject([{ title }]);
  expect(String(stderr.mock.calls).toLowerCase()).toContain(
    `a.yaml:2: this is not utf-8, and was read as ${encoding}`,
  );
});

test('UTF-8 that is damaged is refused', async () => {
  const bytes = Buffer.concat([
    Buffer.from('kind: goal\ntitle: Größe für Café Müller\nbrief: '),
    Buffer.of(0xe4),
  ]);
  expect((await refusal(bytes)).message).toContain('a.yaml:3: This line is not UTF-8');
});

test('a secret that was written in is not quoted back', async () => {
  const { message } = await refusal('kind: provider\nname: p\napi: openai\nkey: sk-live-123456');
  expect(message).toContain('a.yaml:4: key: A secret is a reference');
  expect(message).not.toContain('sk-live');
});

test('every problem of every file is listed at once, in order', async () => {
  await writeFile(join(folder, 'b.yaml'), `${goalYaml}nope: 1\nrisk: x\n---\na: [\n`);
  const files = ['b.yaml', 'missing.yaml'].map((name) => join(folder, name));
  await expect(readDocuments(files)).rejects.toThrow(
    /^4 problems.*b\.yaml:3: nope.*b\.yaml:4: risk.*b\.yaml:\d: .*missing\.yaml: There is no such file/s,
  );
});

const withValue = (value: string) => `${goalYaml}adopt:\n  - capability: c\n    with:\n${value}`;
const nested = (levels: number) => withValue(`      a: ${'['.repeat(levels)}${']'.repeat(levels)}`);
const bomb = Array.from(
  { length: 9 },
  (_, n) => `      k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`,
);

test('nesting is allowed up to the limit', async () => {
  expect(await read(nested(60))).toHaveLength(1);
});

test.each([
  ['a file over 1 MB', `${goalYaml}brief: ${'x'.repeat(1024 * 1024)}`, '1 MB'],
  ['one level too many', nested(61), '64 levels'],
  ['endless nesting', '['.repeat(500_000), '64 levels'],
  ['an alias of itself', withValue('      a: &a [*a]'), '64 levels'],
  ['an alias bomb', withValue(['      k0: &k0 x', ...bomb].join('\n')), 'aliases'],
  [
    'one long text, repeated',
    withValue(`      a: &a ${'x'.repeat(600_000)}\n      b: *a`),
    'aliases',
  ],
])('%s is refused by the name of the limit', async (_name, content, limit) => {
  expect(await refusal(content)).toEqual({
    code: 'too_large',
    message: expect.stringContaining(limit),
  });
});

const watchYaml = 'kind: watch\nname: w\nlevels: { notice: 0 }\nsources:\n  - name: s\n';

test('other letter case, decimal commas and other spellings of dates mean the same', async () => {
  const clean = `
kind: watch
name: w
calendar: { days: [mon, fri], except: [2026-12-24, 2026-05-01] }
sources:
  - { name: s, feed: { url: "http://a/B" } }
  - { name: p, push: { verify: github, secret: { env: A } }, record: { object: row.ID } }
score: { Risk: { weight: 1, value: record.data.risk } }
levels:
  Notice: 0.125
attention: { perDay: 5 }
---
kind: playbook
name: p
inputs: { n: integer }
overlap: queue
goal:
  title: Queue
  budget:
    usd: 2.5
`;
  const typed = clean
    .replace(/\b(?:kind|watch|mon|url|github|perDay|integer|queue|title|usd)\b/g, (word) =>
      word.toUpperCase(),
    )
    .replace(/(?<=\d)\.(?=\d)/g, ',')
    .replace('2026-12-24, 2026-05-01', '24.12.2026, 1 May 2026');
  expect(await read(typed)).toEqual(await read(clean));
});

const fed = `${watchYaml}    feed: http://a\n`;

test.each([
  [
    `${fed}calendar: { except: [04/03/2026] }`,
    ':7: calendar.except[0]: Give a real date with the year first',
  ],
  [`${fed}attention: { reserve: 0,2 }`, ':7: Inside { }, a comma ends the value'],
  [`${fed}where: record.data.a\u00A0> 1`, ':7: This expression has a no-break space'],
  [`${fed}Name: v`, ':7: Name: Unknown field'],
  [`${goalYaml}budget:\n  usd: 1,500`, ':4: budget.usd: Give a plain number'],
  [`Our advisories\n\n${fed}`, ':1: This line is not a field. If it is a title, start it with #'],
])('what could mean two things is not guessed at: %j', async (content, words) => {
  expect((await refusal(content)).message).toContain(words);
});

test("a Playbook's texts stay as they were typed, and its numbers stay numbers", async () => {
  const [playbook] = await read(
    'kind: playbook\nname: p\ngoal: { title: 2024 }\n' +
      'inputs: { n: { type: integer, default: 7 }, v: { type: string, default: 1.10 } }\n',
  );
  expect(playbook).toMatchObject({
    goal: { title: '2024' },
    inputs: { n: { default: 7 }, v: { default: '1.10' } },
  });
});
