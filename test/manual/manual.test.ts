import { expect, test } from 'vitest';
import { checkPage } from './check-page';
import { commandNames } from './commands';
import { pagePaths, parsePage, readPage } from './pages';

test.each(pagePaths())('the examples and links of %s hold', async (path) => {
  expect(await checkPage(readPage(path))).toEqual([]);
});

test('every page is linked from another', () => {
  const linked = pagePaths().flatMap((path) =>
    readPage(path).links.map(({ text }) => new URL(text, `file:///${path}`).pathname.slice(1)),
  );
  const entries = ['README.md', 'docs/README.md'];
  expect(pagePaths().filter((path) => ![...entries, ...linked].includes(path))).toEqual([]);
});

test('the reference names every command', () => {
  const named = readPage('docs/reference/cli.md').inlineCode.map(({ text }) => text.split(' ')[0]);
  expect(commandNames.filter((name) => !named.includes(name))).toEqual([]);
});

const fenced = (language: string, text: string) => `\`\`\`${language}\n${text}\n\`\`\``;
const rule = (when: string) => `- { name: a, gates: [adopt], when: '${when}', effect: allow }`;
const api = 'http://127.0.0.1:4717/api/v1';

test.each([
  [fenced('', 'anything'), 'No check claims a block of text'],
  [fenced('toml', 'a = 1'), 'No check claims a block of toml'],
  [fenced('yaml', 'colour: red'), 'No check claims YAML'],
  [fenced('json', '{ "colour": "red" }'), 'No check claims this JSON'],
  [fenced('yaml', 'kind: goal\ntitle: A\nbreif: B'), 'breif'],
  [fenced('yaml', 'workspace: { netwrok: [] }'), 'netwrok'],
  [fenced('yaml', rule('goal.rsik == "low"')), 'rsik'],
  [fenced('yaml', 'next: body.('), 'next'],
  [
    fenced(
      'yaml',
      `kind: policy\nname: a\nrules:\n${rule('true')}\ntests: [{ gate: adopt, expect: deny }]`,
    ),
    'fails',
  ],
  [fenced('yaml', 'oauth_config: { scopes: { bot: [chat:write] } }'), 'scopes'],
  [fenced('json', '{ "verdict": "maybe" }'), 'verdict'],
  [fenced('json', '{ "steps": [{ "input": {} }] }'), 'capability'],
  [fenced('sh', 'countersign goal shw GOAL'), 'unknown command'],
  [fenced('sh', 'countersign goal show'), 'missing required argument'],
  [fenced('sh', 'countersign run Fix it'), 'too many arguments'],
  [fenced('sh', 'countersign run Fix --budget lots'), 'dollars'],
  [fenced('sh', 'id=$(countersign goal list --newest | head -1)'), 'unknown option'],
  [fenced('sh', 'echo "open'), 'not shell'],
  [fenced('sh', 'npm run nothing'), 'no script'],
  [fenced('sh', `curl ${api}/goal`), 'no GET'],
  [fenced('sh', `curl ${api}/gates/GATE/votes -d '{"verb": "sign"}'`), 'refuses the body'],
  ['`gate approve ID [--chose A]`', 'unknown option'],
  ['`DELETE /goals/{id}`', 'no DELETE'],
  ['`apps/cli/nothing.ts`', 'does not exist'],
  ['`goal.rsik`', 'No gate takes'],
  ['[a](nothing.md)', 'does not exist'],
  ['[a](README.md#nothing)', 'no heading'],
  ['<img src="nothing.png">', 'does not exist'],
])('a mistake is found: %j', async (markdown, complaint) => {
  const problems = await checkPage(parsePage('docs/policies/conditions.md', markdown));
  expect(problems).toEqual([expect.stringContaining(complaint)]);
});
