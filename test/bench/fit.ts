import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { table } from '@countersign/cli/render/layout';
import { MICRO_USD_PER_USD } from '@countersign/workflows/protocol/budget';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { defaultSettings } from '@countersign/workflows/protocol/settings';
import { readData } from './fit/data';
import { type Row, replayAll } from './fit/replay';

const usage =
  'npm run bench:fit -- --data FILE --rosters FILE [--worth USD] [--seed TEXT] [--json]';

function render(rows: Row[]): string {
  return table([
    ['Policy', 'Failures passed', 'Solved', 'Dollars a solved task'],
    ...rows.map(({ policy, verifierMisses, solved, usdPerSolved }) => [
      policy,
      `${verifierMisses * 100}%`,
      `${(solved * 100).toFixed(1)}%`,
      usdPerSolved?.toFixed(2) ?? 'unknown',
    ]),
  ]);
}

try {
  const { values } = parseArgs({
    options: {
      data: { type: 'string' },
      rosters: { type: 'string' },
      worth: { type: 'string' },
      seed: { type: 'string', default: '1' },
      json: { type: 'boolean' },
    },
  });
  if (!values.data || !values.rosters) throw new Error(`Name both files: ${usage}`);
  const worthUsd = Number(values.worth ?? defaultSettings.solvedGoalUsd);
  if (!(worthUsd > 0 && Number.isFinite(worthUsd))) {
    throw new Error(`--worth takes dollars above 0, and "${values.worth}" is not that.`);
  }
  const from = process.env.INIT_CWD ?? '';
  const data = readData(resolve(from, values.data), resolve(from, values.rosters));
  const rows = replayAll({
    ...data,
    worthMicroUsd: worthUsd * MICRO_USD_PER_USD,
    seed: values.seed,
  });
  process.stdout.write(`${values.json ? JSON.stringify({ rows }, null, 2) : render(rows)}\n`);
} catch (error) {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exitCode = 2;
}
