import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startService, type TestService } from '../harness/service';
import { audit, browserPath, launchBrowser, newVisitor, see } from './browser';

let service: TestService;
let documented: string;

async function file(name, text) {
  await writeFile(join(service.home, name), text);
  return join(service.home, name);
}

/** Submits a Goal that writes one file, and answers it once it waits or has closed. */
async function write(path) {
  const goal = { kind: 'goal', title: path, done: { checks: [{ run: 'ls -A | grep .' }] } };
  const { id } = await service.json([
    'goal',
    'submit',
    await file('goal.json', JSON.stringify(goal)),
  ]);
  return service.json(['goal', 'wait', id]);
}

beforeAll(async () => {
  service = await startService();
  const manual = await readFile(new URL('../../docs/policies.md', import.meta.url), 'utf8');
  documented = /```yaml\n(.*?)```/s.exec(manual)[1];
  const script = `const { title } = JSON.parse(fs.readFileSync(0, 'utf8')).capsule.goal;
    fs.mkdirSync(path.dirname(title), { recursive: true });
    fs.writeFileSync(title, 'text');`;
  const agent = {
    kind: 'agent',
    name: 'scribe',
    adapter: 'command',
    command: ['node', '-e', script],
  };
  await service.json(['apply', await file('agent.json', JSON.stringify(agent))]);
});

afterAll(() => service?.stop());

test("the manual's policy is tried on the past, applied, and then decides", async () => {
  const waiting = await write('docs/first.md');
  const path = await file('house.yaml', documented);

  const typo = await service.cli([
    'apply',
    await file('typo.yaml', documented.replace('goal.risk', 'goal.rsik')),
  ]);
  expect(typo.exitCode).toBe(2);
  expect(typo.stderr).toContain('typo.yaml:10: rules[1].when: `goal` has no field "rsik"');

  const wrong = await service.cli([
    'policy',
    'test',
    await file('wrong.yaml', documented.replace('expect: ask', 'expect: allow')),
  ]);
  expect(wrong.exitCode).toBe(1);
  expect(wrong.stdout).toContain('ask 2 of group:owners');

  expect(await service.json(['policy', 'test', path])).toMatchObject({
    passed: true,
    examined: 2,
    changed: [{ id: waiting.gates[0].id, before: { effect: 'ask' }, after: { effect: 'allow' } }],
  });
  expect(await service.json(['get', 'policies'])).toEqual([]);

  await service.json(['apply', path]);
  const [docs, pipeline] = [await write('docs/second.md'), await write('.github/ci.yml')];
  expect([docs.outcome, pipeline.outcome]).toEqual(['adopted', 'rejected']);
});

test.skipIf(!browserPath)('an admin mends, tries and applies a policy in the console', async () => {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await newVisitor(browser, service.url);
  await page.goto((await service.json(['link', '--next', '/admin'])).link);
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const editor = page.getByRole('textbox', { name: 'as YAML' });
  const guard = (when) => `kind: policy
name: guard
rules:
  - { name: look first, gates: [submit], effect: ask, when: '${when}' }
  - { name: second admin, gates: [change], effect: ask, selfApproval: true }`;

  await press('New policy');
  await see(page, '2 of 2 passed');
  await editor.fill(guard('goal.titel == "x"'));
  await see(page, 'Did you mean "title"?');
  await audit(page);
  await editor.fill(guard('goal.title.startsWith("docs/")'));
  await see(page, 'ask 1 of role:approver, by "look first" (guard v1)');
  await press('Apply');
  await see(page, 'The policy guard was created.');
  await audit(page);

  await page.getByRole('link', { name: 'Settings' }).click();
  await see(page, 'They hold in every project.');
  await editor.fill('kind: settings\ntimezone: Asia/Tokyo');
  await press('Apply');
  await see(page, 'this waits at a gate');
  await audit(page);

  await page.getByRole('link', { name: 'Definitions' }).click();
  await press('scribe agent');
  await press('Delete');
  await press('Delete the agent');
  await see(page, 'this waits at a gate');
  await audit(page);
  expect(await service.json(['get', 'agents'])).toHaveLength(1);
});
