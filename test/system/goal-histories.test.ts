import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { startScratchTemporal } from '@countersign/test/harness/scratch-temporal';
import * as workflows from '@countersign/workflows/workflows';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, it, onTestFinished } from 'vitest';
import { fix, goalsOn } from '../harness/goals';
import { historiesFolder, recordHistories } from '../harness/histories';
import { startService } from '../harness/service';

const codePath = fileURLToPath(new URL('../../dist/workflows.js', import.meta.url));

Runtime.install({ logger: new DefaultLogger('ERROR') });

it('replays every recorded history, so that Goals in flight survive an upgrade', async () => {
  const names = readdirSync(historiesFolder);
  const read = async (name) =>
    JSON.parse(gunzipSync(await readFile(new URL(name, historiesFolder))).toString());
  const histories = (await Promise.all(names.map(read))).flat();
  const types = histories.map(
    ({ history }) => history.events[0].workflowExecutionStartedEventAttributes.workflowType.name,
  );
  expect(new Set(types)).toEqual(new Set(Object.keys(workflows)));

  for await (const { error } of Worker.runReplayHistories(
    { workflowBundle: { codePath } },
    histories,
  )) {
    expect(error).toBeUndefined();
  }
});

it('carries a long Goal through every kind of step, across continue-as-new', async () => {
  const temporal = await startScratchTemporal(['limit.historyCount.suggestContinueAsNew=70']);
  onTestFinished(() => temporal.teardown());
  const service = await startService({ env: { TEMPORAL_ADDRESS: temporal.address } });
  onTestFinished(() => service.stop());
  const goals = goalsOn(service);

  const fallback = [await goals.agent(fix)];
  const script = `if grep -q Guess; then echo wrong >> src/answer.txt; else echo '{"question":"?"}'; fi`;
  const { id } = await goals.mend(script, { fallback, repairs: 1, budget: { turns: 3 } });
  const gates = [
    await goals.vote(id, 'answer', 'Guess'),
    await goals.vote(id, 'approve'),
    await goals.vote(id, 'revise', 'Once more'),
    await goals.vote(id, 'approve'),
  ];
  expect(gates.map((gate) => gate.kind)).toEqual(['question', 'budget', 'adopt', 'adopt']);
  const receipt = await goals.receipt(id);
  expect(receipt.outcome).toBe('adopted');
  expect(receipt.turns.map((turn) => turn.agent === fallback[0])).toEqual([
    false,
    false,
    false,
    true,
    true,
  ]);

  await goals.api().goal.revert.mutate({ id });
  await goals.vote(id, 'approve');
  expect((await goals.receipt(id)).outcome).toBe('reverted');
  const cancelled = await goals.mend(fix);
  await goals.gate(cancelled.id);
  await goals.api().goal.cancel.mutate({ id: cancelled.id });
  await goals.receipt(cancelled.id);

  const runs = [];
  for await (const run of temporal.client.workflow.list()) runs.push(run);
  expect(runs.filter((run) => run.workflowId === id).length).toBeGreaterThan(1);
  await recordHistories(temporal.client);
});
