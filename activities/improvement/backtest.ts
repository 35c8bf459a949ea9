import type { Database } from '@countersign/prisma/client';
import type { Watch } from '@countersign/workflows/protocol/watch';
import { settle } from '@countersign/workflows/rules/watch/settle';
import type { Reports } from '@countersign/workflows/rules/watch/tuning';
import { judgeRound, type RoundInputs } from '../watches/judge/judge-round';
import { readClosing, readInputs } from '../watches/rounds/read-ledgers';

const MOST_THAT_REPORTED = 40;
const MOST_RECENT = 10;
const MOST_ROWS = 50_000;

/** The latest Rounds that reported or deferred something, and the latest of all. Oldest first. */
export async function recordedRounds(db: Database, watchId: string): Promise<RoundInputs[]> {
  const closed = { watchId, dryRun: false, closing: { not: null } };
  const spoke = [
    ['chosen', 'report'],
    ['chosen', 'advise'],
    ['chosen', 'escalate'],
    ['deferred'],
  ].map((path) => ({
    findings: { path, gt: 0 },
  }));
  const orderBy = { number: 'desc' } as const;
  const rows = [
    ...(await db.round.findMany({
      where: { ...closed, OR: spoke },
      orderBy,
      take: MOST_THAT_REPORTED,
    })),
    ...(await db.round.findMany({ where: closed, orderBy, take: MOST_RECENT })),
  ];
  const rounds = new Map<number, RoundInputs>();
  let rowsLeft = MOST_ROWS;
  for (const row of rows) {
    if (rowsLeft <= 0) break;
    if (rounds.has(row.number ?? 0)) continue;
    const inputs = await readInputs(db, await readClosing(db, row));
    rounds.set(row.number ?? 0, inputs);
    rowsLeft -= inputs.objects.length;
    for (const { rows: given } of inputs.collected) rowsLeft -= given.length;
  }
  return [...rounds].sort(([a], [b]) => a - b).map(([, inputs]) => inputs);
}

/** Judges the Rounds in turn, from the state that the first began with, as if every act landed. */
export function reportsOf(watch: Watch, rounds: RoundInputs[]): Reports {
  const reports: Reports = new Map();
  const objects = new Map(rounds[0]?.objects.map((each) => [each.object, each]));
  let state = rounds[0]?.state;
  for (const { at, collected, state: recorded } of rounds) {
    // Rounds in between are left out, so a baseline is over when the record says so.
    const start = { ...(state ?? recorded), answered: recorded.answered };
    const judgement = judgeRound({
      watch,
      at,
      collected,
      state: start,
      objects: [...objects.values()],
    });
    const landed = new Set(judgement.acts.map(({ key }) => key));
    const settled = settle(judgement, landed, at);
    state = settled.state;
    for (const each of settled.objects) objects.set(each.object, each);
    for (const { object, level, chosen, deferred } of judgement.decisions) {
      if (level && (deferred || chosen !== 'observe'))
        reports.set(object, (reports.get(object) ?? new Set<string>()).add(level));
    }
  }
  return reports;
}
