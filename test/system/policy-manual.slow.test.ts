import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startService, type TestService } from '../harness/service';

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
  const manual = await readFile(new URL('../../docs/policies/README.md', import.meta.url), 'utf8');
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
