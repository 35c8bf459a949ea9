import { arenaScript, everyPhase, say } from '../../harness/arena-agents';
import { goalsOn } from '../../harness/goals';
import type { TestService } from '../../harness/service';

const summary = say({ summary: 'Wrote **all** of it, in `one` go.' });

const code = (lines: number) =>
  `seq ${lines} | sed 's/.*/export const price& = (cents) => Math.round(cents * 1.&); \\/\\/ tier &/' > prices.js; ${summary}`;

const report = `printf '# Sales\\n\\n| Country | Orders |\\n| - | - |\\n| France | 268 |\\n' > report.md
  printf 'country,orders\\nFrance,268\\n' > sales.csv; ${summary}`;

/** Really runs Goals to their gates, and answers each gate's path. */
export async function openGates(service: TestService, lines: { short: number; long: number }) {
  const goals = goalsOn(service);
  const pathOf = async (goal: object) =>
    `/gates/${(await goals.gate(await goals.submit(goal))).id}`;
  const written = async (script: string) => pathOf({ agent: await goals.agent(script) });
  const proposer = () => goals.agent(arenaScript({ execute: code(lines.short) }), everyPhase);
  return {
    short: await written(code(lines.short)),
    long: await written(code(lines.long)),
    report: await written(report),
    select: await pathOf({ arena: { agents: [await proposer(), await proposer()], trial: true } }),
  };
}
