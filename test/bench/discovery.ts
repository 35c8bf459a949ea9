import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { table } from '@countersign/cli/render/layout';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { readSets } from './discovery/data';
import { measure, type Report } from './discovery/measure';
import { HITS } from './discovery/methods';

function render({ set, tools, queries, methods, latencyRatio }: Report): string {
  const rows = methods.map(({ method, recall, sufficiency, tokens, latencyMs }) => [
    method,
    recall.toFixed(3),
    sufficiency.toFixed(3),
    String(tokens),
    latencyMs.toFixed(2),
  ]);
  return [
    `${set}: ${tools} tools, ${queries} queries`,
    table([['', `Recall@${HITS}`, `Sufficiency@${HITS}`, 'Tokens', 'ms a search'], ...rows]),
    `Ours takes ${latencyRatio.toFixed(2)} times as long as plain BM25.`,
  ].join('\n');
}

try {
  const { values } = parseArgs({
    options: { data: { type: 'string' }, json: { type: 'boolean' } },
  });
  if (!values.data)
    throw new Error('Name the data: npm run bench:discovery -- --data DIR [--json]');
  const reports = readSets(resolve(process.env.INIT_CWD ?? '', values.data)).map(measure);
  const text = values.json ? JSON.stringify(reports, null, 2) : reports.map(render).join('\n\n');
  process.stdout.write(`${text}\n`);
} catch (error) {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exitCode = 2;
}
