import { parseArgs } from 'node:util';
import { runCrashes } from './run-crashes';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    goals: { type: 'string', default: '200' },
    kills: { type: 'string', default: '50' },
    'without-intent': { type: 'boolean' },
    json: { type: 'boolean' },
  },
});
const [seed, goals, kills] = [values.seed, values.goals, values.kills].map(Number);
if (![seed, goals, kills].every(Number.isInteger) || goals < 1) {
  throw new Error('--seed, --goals and --kills take whole numbers.');
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const say = (line: string) => process.stderr.write(`${process.uptime().toFixed(0)} s  ${line}\n`);
const result = await runCrashes({
  seed,
  goals,
  kills,
  withoutIntent: values['without-intent'],
  say,
});
const byVictim = Object.entries(result.kills).sort();
const report = [
  `Seed ${seed}: ${goals} Goals and ${result.rounds} Rounds, with ${result.votes} votes, ${result.effects} effects and ${result.modelCalls} model calls.`,
  `Kills: ${byVictim.reduce((sum, [, count]) => sum + count, 0)} (${byVictim.map((pair) => pair.join(' ')).join(', ')}).`,
  `Effects that a kill followed at once: ${result.aimed}. Freezes: ${result.freezes}.`,
  `Unknown gates: ${result.unknownGates}.`,
  ...result.problems.map((problem) => `FAILED: ${problem}`),
  result.logs ? `The logs and data are in ${result.logs}.` : 'Passed.',
];
process.stdout.write(`${values.json ? JSON.stringify(result, null, 2) : report.join('\n')}\n`);
process.exit(result.problems.length > 0 ? 1 : 0);
