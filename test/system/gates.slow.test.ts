import { appendFile, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { audit, browserPath, launchBrowser, newVisitor, see } from '../browser/browser';
import { fix, type Goals, goalsOn } from '../harness/goals';
import { startService, type TestService } from '../harness/service';
import { atTerminal } from '../harness/terminal';
import { until } from '../harness/until';

let service: TestService;
let goals: Goals;
let folder: string;
const tokens: Record<string, string> = {};

const editorAndLawyer = [
  { name: 'one editor', gates: ['adopt'], effect: 'ask', approvers: ['group:editors'] },
  { name: 'one lawyer', gates: ['adopt'], effect: 'ask', approvers: ['group:legal'] },
];
const policy = (...rules) => ({ kind: 'policy', name: 'house', rules });
const setRules = (...rules) =>
  goals.api().definition.apply.mutate({ definitions: [policy(...rules)] });

const as = (name: string, args: string[]) =>
  service.cli(args, {
    env: {
      COUNTERSIGN_HOME: join(folder, name),
      COUNTERSIGN_URL: service.url,
      COUNTERSIGN_TOKEN: tokens[name],
    },
  });
const approve = (name: string, { id, digest }) =>
  as(name, ['gate', 'approve', id, '--digest', digest]);
const showGate = (id: string) => goals.api().gate.show.query({ id });

async function addUser(name: string, flags: string) {
  const { link } = await service.json(['user', 'add', `${name}@example.com`, ...flags.split(' ')]);
  tokens[name] = JSON.parse((await as(name, ['--json', 'login', link])).stdout).token;
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'countersign-gates-'));
  service = await startService({ ownServers: true });
  goals = goalsOn(service);
  await service.json(['project', 'add', 'other']);
  await Promise.all([
    addUser('both', '--role approver --group editors --group legal'),
    addUser('lawyer', '--role approver --group legal'),
    addUser('viewer', '--role viewer --group legal'),
    addUser('gone', '--role approver --group legal'),
    addUser('stranger', '--role approver --group legal --project other'),
    service.json(['user', 'set', 'owner@localhost', '--group', 'legal']),
  ]);
  tokens.minted = (await service.json(['token', 'create', '--user', 'lawyer@example.com'])).token;
});
afterAll(async () => {
  await service?.stop();
  await rm(folder, { recursive: true, force: true });
});

it('needs one editor and one lawyer, not the requester, with a restart between their votes', async () => {
  await setRules(...editorAndLawyer);
  const { id, repository } = await goals.mend(fix);
  const gate = await goals.gate(id);
  expect((await approve('gone', gate)).exitCode).toBe(0);
  await service.json(['user', 'disable', 'gone@example.com']);
  expect((await approve('both', gate)).stdout).toContain('1 more needed');

  const [again, ...refused] = await Promise.all([
    ...['both', 'viewer', 'gone', 'stranger', 'minted'].map((name) => approve(name, gate)),
    service.cli(['gate', 'approve', gate.id, '--digest', gate.digest]),
  ]);
  expect(again.stdout).toContain('is open');
  expect(refused.map(({ exitCode, stderr }) => [exitCode, stderr])).toEqual(
    [
      /approver role/,
      /token/,
      /approver role/,
      /Somebody else made this token/,
      /self-approval/,
    ].map((why) => [1, expect.stringMatching(why)]),
  );

  await service.killAll();
  await service.start();
  expect(await showGate(gate.id)).toMatchObject({
    status: 'open',
    votes: [{ by: { email: 'both@example.com' } }],
  });
  expect(await repository.branches()).toBe('main');
  const requester = atTerminal(service, ['goal', 'follow', id], folder);
  await requester.sees('Waiting for others');
  expect(requester.screen()).toContain('does not allow self-approval');
  await approve('lawyer', gate);

  const { outcome, decisions } = await goals.receipt(id);
  expect([outcome, await requester.exitCode()]).toEqual(['adopted', 0]);
  expect(decisions[0].votes.map(({ by }) => [by.email, by.groups])).toEqual([
    ['both@example.com', ['editors', 'legal']],
    ['lawyer@example.com', ['legal']],
  ]);
});

it('holds approved effects during a pause, and then stops the one that a new rule denies', async () => {
  await setRules(editorAndLawyer[1]);
  const [late, fine] = [await goals.mend(fix, { title: 'Late' }), await goals.mend(fix)];
  const gates = [await goals.gate(late.id), await goals.gate(fine.id)];
  await service.json(['pause']);
  await approve('lawyer', gates[0]);
  await service.json([
    'gate',
    'override',
    gates[1].id,
    '--digest',
    gates[1].digest,
    '--reason',
    'Urgent',
  ]);
  await setRules({
    name: 'freeze',
    gates: ['adopt'],
    when: 'goal.title == "Late"',
    effect: 'deny',
  });
  expect(await fine.repository.branches()).toBe('main');
  await service.json(['resume']);

  expect(await goals.receipt(late.id)).toMatchObject({
    outcome: 'rejected',
    reason: expect.stringContaining('"freeze"'),
    decisions: [{ status: 'approved' }],
    effects: [],
  });
  expect(await late.repository.branches()).toBe('main');
  expect(await goals.receipt(fine.id)).toMatchObject({
    outcome: 'adopted',
    decisions: [{ override: { reason: 'Urgent' } }],
  });
});

it('asks before a Goal starts, and adopts by rule', async () => {
  await setRules(
    { name: 'look first', gates: ['submit'], effect: 'ask' },
    { name: 'straight in', gates: ['adopt'], effect: 'allow' },
  );
  const { id } = await goals.mend(fix);
  const gate = await goals.gate(id);
  expect([gate.kind, (await goals.show(id)).turns]).toEqual(['submit', []]);
  expect(gate.starts.commands).toEqual(['sh check.sh']);
  await approve('lawyer', gate);

  expect(await goals.receipt(id)).toMatchObject({
    outcome: 'adopted',
    decisions: [{ kind: 'submit' }, { kind: 'adopt', votes: [], rules: [{ rule: 'straight in' }] }],
  });
});

it('exits 3 at a change gate, which expires by its own timer', async () => {
  const when = '"agent/slow" in change.names';
  await setRules({ name: 'four eyes', gates: ['change'], when, effect: 'ask', expire: '1s' });
  const file = join(folder, 'agent.yaml');
  await writeFile(file, 'kind: agent\nname: slow\nadapter: command\ncommand: ["true"]\n');

  const { exitCode, stdout } = await service.cli(['--json', 'apply', file]);
  const [{ gate }] = JSON.parse(stdout);
  expect(exitCode).toBe(3);
  await until(
    'the gate to expire',
    async () => (await showGate(gate.id)).status === 'expired',
    60_000,
  );
  expect((await service.cli(['get', 'agent'])).stdout).not.toContain('slow');

  await appendFile(file, '---\nkind: goal\ntitle: Wait\nagent: slow\n');
  expect(await service.cli(['run', file])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('The Goal was not submitted'),
  });
});

it.skipIf(!browserPath)(
  'shows who is needed, a change and an override in the console',
  async () => {
    const fourEyes = {
      name: 'four eyes',
      gates: ['change'],
      effect: 'ask',
      when: '"policy" in change.kinds',
    };
    await setRules(...editorAndLawyer, fourEyes);
    const { id } = await goals.mend(fix);
    const gate = await goals.gate(id);
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await newVisitor(browser, service.url);
    await page.goto((await service.json(['link', '--next', `/gates/${gate.id}`])).link);
    await see(page, 'Who is needed');
    await approve('lawyer', gate);
    await see(page, 'Signed by lawyer');
    await audit(page);
    await page.getByRole('button', { name: 'Override…' }).click();
    await page.getByLabel('Reason').fill('The editors are away');
    await page.getByRole('button', { name: 'Override and approve' }).click();
    await page.getByRole('link', { name: 'See the Receipt' }).click();
    await see(page, 'Signature verified');
    await see(page, 'The editors are away');

    const [{ gate: change }] = await setRules(editorAndLawyer[0], { ...fourEyes, quorum: 2 });
    await page.goto(`/gates/${change.id}`);
    await see(page, 'quorum: 2');
    await audit(page);
    await approve('lawyer', await showGate(change.id));
    await see(page, 'The change is made.');
  },
);
