import { mkdtemp, rm, truncate, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { table } from '@countersign/cli/render/layout';
import { limits } from '@countersign/workflows/protocol/limits';
import { Client, Connection } from '@temporalio/client';
import { goalsOn } from '../harness/goals';
import { startScriptedModel } from '../harness/scripted-model';
import { startService } from '../harness/service';
import { until } from '../harness/until';
import { median } from './timing';

const TARGET = 12;
const RUNS = 3;
const [SMALL, LARGE] = [10_000, 100_000];

const folder = await mkdtemp(join(tmpdir(), 'countersign-bench-'));
const model = await startScriptedModel(() => ({ text: 'Nobody should have asked.' }));
const service = await startService({ ownServers: true, env: { MODEL_KEY: 'dummy' } });
const connection = await Connection.connect({ address: service.temporalAddress });
const { api } = goalsOn(service);
let watches = 0;

async function csvOf(
  count: number,
  lineOf: (at: number) => string,
  header: string,
): Promise<string> {
  const path = join(folder, `${crypto.randomUUID()}.csv`);
  await writeFile(
    path,
    [header, ...Array.from({ length: count }, (_, at) => lineOf(at))].join('\n'),
  );
  return path;
}

/** Each record is an object of its own, so it gets a decision. With `worst`, one in a hundred reaches a level. */
function advisories(count: number, worst: number): Promise<string> {
  const published = (at: number) => new Date(Date.now() - at * 1000).toISOString();
  const lineOf = (at: number) =>
    `ADV-${at},package-${at % 1000},${at % 100 ? (at % 40) / 10 : worst},${published(at)}`;
  return csvOf(count, lineOf, 'id,package,cvss,published');
}

/** The first Round of a new Watch, from when it opens until it has closed. */
async function timeRound(file: string) {
  const name = `watch-${watches++}`;
  const inventory = await csvOf(1000, (at) => `package-${at}`, 'package');
  const watch = {
    kind: 'watch',
    name,
    sources: [
      { name: 'vendor', file, record: { object: 'row.id', time: 'row.published' } },
      { name: 'inventory', file: inventory, lookup: true },
    ],
    where: 'lookups.inventory.exists(i, i.package == record.data.package)',
    score: { severity: { weight: 1, value: 'record.data.cvss / 10.0' } },
    levels: { notice: 0.5 },
  };
  await api().definition.apply.mutate({ definitions: [watch] });
  const { id } = await api().watch.run.mutate({ name });
  const handle = new Client({ connection }).workflow.getHandle(id);
  await until(
    'the workflow',
    () =>
      handle.result().then(
        () => true,
        () => false,
      ),
    600_000,
  );
  const { at, closedAt, findings } = await api().watch.progress.query({ id });
  const { events } = await handle.fetchHistory();
  const activities = events.filter((event) => event.activityTaskScheduledEventAttributes).length;
  return { ms: Date.parse(closedAt) - Date.parse(at), events: events.length, activities, findings };
}

async function measure() {
  const provider = {
    kind: 'provider',
    name: 'local',
    api: 'openai',
    url: model.urlFor('openai'),
    key: { env: 'MODEL_KEY' },
    models: { small: { input: 1, output: 1 } },
  };
  const agent = {
    kind: 'agent',
    name: 'thinker',
    adapter: 'model',
    provider: 'local',
    model: 'small',
  };
  await api().definition.apply.mutate({ definitions: [provider, agent] });
  const idle = await timeRound(await advisories(SMALL, 1));
  if (idle.findings.conclusion !== 'clear') throw new Error('The idle Round was not clear');
  const runs = { [SMALL]: [], [LARGE]: [] };
  for (let run = 0; run < RUNS; run += 1) {
    for (const count of [SMALL, LARGE]) {
      const round = await timeRound(await advisories(count, 9));
      if (round.findings.records !== count) throw new Error(`Not judged: ${round.findings.reason}`);
      runs[count].push(round);
    }
  }
  const huge = await advisories(1, 1);
  await truncate(huge, limits.sourceBytes + 1);
  const refusal = await timeRound(huge);
  if (refusal.findings.sources[0].shortcoming?.code !== 'too_large')
    throw new Error('It was not refused');
  const rows = [SMALL, LARGE].map((records) => {
    const each = (field) => runs[records].map((round) => round[field]);
    return {
      records,
      ms: each('ms'),
      events: median(each('events')),
      activities: median(each('activities')),
    };
  });
  return {
    rows,
    ratio: median(rows[1].ms) / median(rows[0].ms),
    refusalMs: refusal.ms,
    modelCalls: model.served().calls,
  };
}

try {
  const { values } = parseArgs({ options: { json: { type: 'boolean' } } });
  const result = await measure();
  const { rows, ratio, refusalMs, modelCalls } = result;
  const text = values.json
    ? JSON.stringify({ ...result, target: TARGET }, null, 2)
    : [
        table([
          ['Records', 'Median ms', 'Each run', 'History events', 'Activities'],
          ...rows.map(({ records, ms, events, activities }) =>
            [records, median(ms), ms.join(' '), events, activities].map(String),
          ),
        ]),
        `Ten times the records take ${ratio.toFixed(2)} times as long, on ${availableParallelism()} cores. The target is at most ${TARGET}.`,
        `A file past the limit is refused in ${refusalMs} ms. Model calls in all these Rounds: ${modelCalls}.`,
      ].join('\n');
  process.stdout.write(`${text}\n`);
  if (!(ratio <= TARGET) || rows[1].events > rows[0].events || modelCalls > 0) process.exitCode = 1;
} finally {
  await connection.close();
  await service.stop();
  await model.stop();
  await rm(folder, { recursive: true });
}
