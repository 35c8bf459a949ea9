import { execa } from 'execa';
import { scriptedPrice, startScriptedModel } from '../../harness/scripted-model';
import { until } from '../../harness/until';
import { median, type Row } from '../timing';
import type { Scene } from './scene';

const [RUNS, WARM_UPS] = [40, 400];

/** Streams replies one after another, and prints how long each one's first bytes took. */
const caller = `(async () => {
  const times = [];
  for (let call = 0; call < ${WARM_UPS + RUNS}; call += 1) {
    const from = performance.now();
    const reply = await fetch(process.env.COUNTERSIGN_MODEL_URL + '/chat/completions', {
      method: 'POST',
      headers: { authorization: 'Bearer ' + process.env.COUNTERSIGN_TURN_TOKEN },
      body: JSON.stringify({ model: 'small', stream: true, max_tokens: 100, messages: [{ role: 'user', content: 'Hi' }] }),
    });
    if (!reply.ok) throw new Error(await reply.text());
    let first;
    for await (const chunk of reply.body) first ??= performance.now() - from;
    if (call >= ${WARM_UPS}) times.push(first.toFixed(1));
  }
  console.log(JSON.stringify({ summary: times.join(' ') }));
})()`;

const medianIn = (summary: string) => median(summary.split(' ').map(Number));

/** The same program calls the same model: as an agent in the sandbox, and then directly. */
export async function measureFirstToken({ goals }: Scene): Promise<Row[]> {
  const model = await startScriptedModel(() => {
    const isWarmUp = (model.calls.length - 1) % (WARM_UPS + RUNS) < WARM_UPS;
    return { delayMs: isWarmUp ? 0 : 200 };
  });
  try {
    const url = model.urlFor('openai');
    const provider = { kind: 'provider', name: 'local', api: 'openai', url };
    const definitions = [{ ...provider, models: { small: scriptedPrice } }];
    await goals.api().definition.apply.mutate({ definitions });
    const command = ['node', '-e', caller];
    const agent = await goals.agent('', { command, provider: 'local', model: 'small' });
    const id = await goals.submit({ agent });
    // A look at the Goal would cost the service time.
    await until('the calls', () => model.calls.length === WARM_UPS + RUNS, 600_000);
    const [{ summary }] = (await goals.wait(id)).turns;
    const env = { COUNTERSIGN_MODEL_URL: url, COUNTERSIGN_TURN_TOKEN: 'none' };
    const direct = JSON.parse((await execa(process.execPath, ['-e', caller], { env })).stdout);
    const [ours, theirs] = [summary, direct.summary].map(medianIn);
    const what = 'The first token, through the gateway';
    return [{ what, unit: 'ms', ours, against: 'the model itself', theirs, target: 1.05 }];
  } finally {
    await model.stop();
  }
}
