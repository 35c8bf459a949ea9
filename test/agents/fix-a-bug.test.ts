import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { makeRepository } from '../harness/repository';
import { scriptedPrice, startScriptedModel } from '../harness/scripted-model';
import { startService, type TestService } from '../harness/service';
import { buggy, fixed, fixTheBug, pathWithPrograms, programs, summary } from './programs';

const key = 'dummy-key-of-the-provider';
let service: TestService;

beforeAll(async () => {
  service = await startService({ env: { PATH: pathWithPrograms, SCRIPTED_KEY: key } });
});
afterAll(() => service?.stop());

test.each(programs)(
  '$profile fixes a bug over the $api API, at the cost that was served',
  async (program) => {
    const model = await startScriptedModel(fixTheBug(program));
    const repository = await makeRepository(buggy);
    onTestFinished(async () => {
      await model.stop();
      await repository.remove();
    });
    const name = `${program.profile}-${program.api}`;
    const provider = {
      kind: 'provider',
      name,
      api: program.api,
      url: model.urlFor(program.api),
      key: { env: 'SCRIPTED_KEY' },
      models: Object.fromEntries(
        [program.model, ...(program.sideModels ?? [])].map((id) => [id, scriptedPrice]),
      ),
    };
    const agent = {
      kind: 'agent',
      name,
      adapter: 'acp',
      profile: program.profile,
      provider: name,
      model: program.model,
    };
    const goal = {
      kind: 'goal',
      title: 'Fix sum()',
      agent: name,
      repairs: 0,
      // With a host listed, the program is given proxy variables, which it must cope with.
      workspace: { git: repository.path, network: [new URL(provider.url).host] },
      done: { checks: [{ name: 'check', run: 'node check.js' }] },
    };
    await repository.write({
      'provider.json': JSON.stringify(provider),
      'agent.json': JSON.stringify(agent),
      'goal.json': JSON.stringify(goal),
    });
    const file = (kind: string) => join(repository.path, `${kind}.json`);

    await service.json(['apply', file('provider'), file('agent')]);
    const { id } = await service.json(['goal', 'submit', file('goal')]);
    const waiting = await service.json(['goal', 'wait', id]);
    expect(waiting, JSON.stringify(waiting)).toMatchObject({ gates: [{ kind: 'adopt' }] });
    const [gate] = waiting.gates;
    expect(JSON.stringify(await service.json(['gate', 'show', gate.id]))).toContain(summary);
    await service.json(['gate', 'approve', gate.id, '--digest', gate.digest]);
    expect(await service.json(['goal', 'wait', id])).toMatchObject({ outcome: 'adopted' });

    const branch = `countersign/${id}`;
    expect(await repository.git('diff', '--name-only', 'main', branch)).toBe('sum.js');
    expect(await repository.git('show', `${branch}:sum.js`)).toBe(fixed.trimEnd());
    const { payload } = await service.json(['receipt', 'export', id]);
    const receipt = JSON.parse(Buffer.from(payload, 'base64').toString()).predicate;
    const { microUsd, tokens } = model.served();
    expect(microUsd).toBeGreaterThan(0);
    expect(receipt.spent).toMatchObject({ microUsd, tokens });
    expect(receipt.faults).toEqual([]);
    expect(receipt.turns).toMatchObject([
      {
        sandbox: 'bubblewrap',
        metered: true,
        program: expect.stringMatching(new RegExp(program.profile, 'i')),
      },
    ]);
    expect([...model.keys]).toEqual([key]);
  },
);
