import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { table } from '@countersign/cli/render/layout';
import { startService } from '../harness/service';
import { measureCosts } from './service/costs';
import { measureFirstToken } from './service/first-token';
import { measureGoal, measureVotes } from './service/flow';
import { measureStart } from './service/footprint';
import { measureLargeRepository } from './service/large-repository';
import { type Scene, setScene } from './service/scene';
import { measureWaiting } from './service/waiting';
import type { Row } from './timing';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { json: { type: 'boolean' }, waiting: { type: 'string', default: '10000' } },
});

const parts: Record<string, (scene: Scene) => Promise<Row[]>> = {
  goal: measureGoal,
  vote: measureVotes,
  gateway: measureFirstToken,
  costs: measureCosts,
  repository: measureLargeRepository,
  waiting: (scene) => measureWaiting(scene, Number(values.waiting)),
};
const names = ['start', ...Object.keys(parts)];
const unknown = positionals.find((name) => !names.includes(name));
if (unknown) throw new Error(`There is no part "${unknown}". Name any of: ${names.join(', ')}.`);
const isAsked = (name: string) => positionals.length === 0 || positionals.includes(name);

const ratioOf = ({ ours, theirs }: Row) => (theirs === undefined ? undefined : ours / theirs);
const misses = (row: Row) => row.target !== undefined && !(ratioOf(row) <= row.target);

function cellsOf(row: Row): string[] {
  const amount = (value: number) => `${value.toFixed(value < 100 ? 1 : 0)} ${row.unit}`;
  return [
    row.what,
    amount(row.ours),
    row.against ? `${amount(row.theirs)}, ${row.against}` : '',
    ratioOf(row)?.toFixed(2) ?? '',
    row.target ? `${row.target}${misses(row) ? ', missed' : ''}` : '',
  ];
}

const rows: Row[] = [];
function add(more: Row[]): void {
  rows.push(...more);
  process.stderr.write(`${table(more.map(cellsOf))}\n`);
}

const service = await startService({ ownServers: true });
let scene: Scene | undefined;
try {
  if (isAsked('start')) add(await measureStart(service));
  scene = await setScene(service);
  for (const [name, measure] of Object.entries(parts)) if (isAsked(name)) add(await measure(scene));
} finally {
  await scene?.stop();
  await service.stop();
}

const cores = availableParallelism();
const heading = [`On ${cores} cores`, 'Countersign', 'Beside', 'Ratio', 'Target'];
const text = values.json
  ? JSON.stringify({ cores, rows: rows.map((row) => ({ ...row, ratio: ratioOf(row) })) }, null, 2)
  : `\n${table([heading, ...rows.map(cellsOf)])}`;
process.stdout.write(`${text}\n`);
if (rows.some(misses)) process.exitCode = 1;
