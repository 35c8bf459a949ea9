import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { goalsOn } from '../harness/goals';
import { scriptedPrice, startScriptedModel } from '../harness/scripted-model';
import { startService, type TestService } from '../harness/service';
import { pathWithPrograms, programs } from './programs';

let service: TestService;
beforeAll(async () => {
  service = await startService({ env: { PATH: pathWithPrograms, SCRIPTED_KEY: 'dummy-key' } });
});
afterAll(() => service?.stop());

test.each(programs)(
  '$profile on $api passes every criterion',
  { timeout: 600_000 },
  async (program) => {
    const shell = program.shell('sleep 1; echo done | tee -a evaluation/notes.txt');
    const model = await startScriptedModel(({ tools, messages, rawBody }) => {
      if (rawBody.includes('+done')) return { text: '{"verdict": "pass"}' };
      const isDue = tools.includes(shell.name) && !messages.some(({ role }) => role === 'tool');
      return isDue ? { toolCalls: [shell] } : { text: 'Added the line.' };
    });
    onTestFinished(model.stop);
    const { profile, api } = program;
    const name = `${profile}-${api}`;
    const ids = [program.model, ...(program.sideModels ?? [])];
    const models = Object.fromEntries(ids.map((id) => [id, scriptedPrice]));
    const definitions = [
      { kind: 'provider', name, api, url: model.urlFor(api), key: { env: 'SCRIPTED_KEY' }, models },
      {
        kind: 'agent',
        name,
        adapter: 'acp',
        profile,
        provider: name,
        model: program.model,
        phases: ['execute', 'review'],
      },
    ];
    await goalsOn(service).api().definition.apply.mutate({ definitions });

    const { stdout, exitCode } = await service.cli(['agent', 'certify', name, '--json']);

    const report = JSON.parse(stdout);
    expect(
      report.criteria.map(({ result }) => result),
      stdout,
    ).toEqual(Array(6).fill('passed'));
    expect(report.manifest.program).toMatch(/\d+\.\d+/);
    expect(exitCode).toBe(0);
  },
);
