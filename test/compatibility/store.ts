// Writes stored/VERSION.tar.gz, a backup of this release's data, and a history of each of its workflows.
import { mkdir, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import { execa } from 'execa';
import { goalsOn } from '../harness/goals';
import { recordHistories } from '../harness/histories';
import { prepareService } from '../harness/service';
import { until } from '../harness/until';
import { finishGoals, leaveGoalsWaiting, STORED_HOME } from './waiting-goals';

const backup = `${STORED_HOME}-backup`;

await mkdir(STORED_HOME, { mode: 0o700 });
const service = await prepareService({ home: STORED_HOME });
try {
  const { version } = await service.json(['--version']);
  await service.start();
  await leaveGoalsWaiting(goalsOn(service));
  await service.json(['backup', backup]);
  const path = fileURLToPath(new URL(`stored/${version}.tar.gz`, import.meta.url));
  await execa('tar', [
    '-czf',
    path,
    '--owner=0',
    '--group=0',
    '--numeric-owner',
    '-C',
    backup,
    '.',
  ]);
  await recordEveryWorkflow(version);
  process.stdout.write(`Wrote ${path}\n`);
} finally {
  await service.stop();
  await rm(backup, { recursive: true, force: true });
}

async function recordEveryWorkflow(version: string): Promise<void> {
  const goals = goalsOn(service);
  await finishGoals(goals);
  await goals.api().definition.delete.mutate({ kind: 'policy', name: 'house' });
  await finishGoals(goals);
  await service.cli(['agent', 'certify', await goals.agent('true')]);
  const source = { name: 'events', push: true, record: { object: 'row.id' } };
  const score = { size: { weight: 1, value: '1.0' } };
  const watch = {
    kind: 'watch',
    name: 'w',
    every: '1m',
    sources: [source],
    score,
    levels: { notice: 0.5 },
  };
  await goals.api().definition.apply.mutate({ definitions: [watch] });

  const connection = await Connection.connect({ address: service.temporalAddress });
  const client = new Client({ connection });
  const query = 'WorkflowType = "holdRound" AND ExecutionStatus = "Completed"';
  await until('a scheduled Round', async () => (await client.workflow.count(query)).count, 150_000);
  await recordHistories(client, '-every-workflow', version).finally(() => connection.close());
}
