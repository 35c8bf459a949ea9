import type { Database } from '@countersign/prisma/client';
import type { Gap } from '@countersign/workflows/protocol/round';
import { Suggestion } from '@countersign/workflows/protocol/suggestion';
import { ObjectState } from '@countersign/workflows/protocol/watch-state';
import { withParameters } from '@countersign/workflows/rules/watch/parameters';
import {
  candidatesFor,
  compareReports,
  isImprovement,
  losesUseful,
  type Mark,
} from '@countersign/workflows/rules/watch/tuning';
import { plural } from '@countersign/workflows/rules/wording';
import { digestOf } from '../ledger/digest';
import { recordedRounds, reportsOf } from './backtest';
import { statusOf, withGates } from './status';
import { nameOfGap, type Subject, storeSuggestion } from './store-suggestion';

export const RECURS_AT = 3;
const MOST_MARKS = 1000;

/** For each level at which enough has been marked noise since people last answered a suggestion. */
export async function suggestParameters(db: Database, subject: Subject): Promise<void> {
  const { watchId, watch, definition } = subject;
  const rows = await db.watchFeedback.findMany({
    where: { watchId },
    orderBy: { markedAt: 'desc' },
    take: MOST_MARKS,
  });
  if (rows.length === 0) return;
  const marks = await withFacts(db, watchId, rows);
  await withdrawHarmful(db, subject, marks);
  for (const level of Object.keys(watch.levels)) {
    const noise = rows.filter((row) => row.mark === 'noise' && row.level === level);
    if (noise.length < RECURS_AT) continue;
    const text = `${plural(noise.length, 'report')} at the level ${level} were marked noise.`;
    const gap: Gap = { kind: 'noise', about: level, count: noise.length, text };
    const key = digestOf([
      definition,
      level,
      rows.map(({ object, episode, mark }) => [object, episode, mark]),
    ]);
    if (await db.suggestion.findUnique({ where: { watchId_key: { watchId, key } } })) continue;
    if (!(await isNews(db, subject, gap, noise))) continue;
    await storeSuggestion(db, subject, { key, gap }, await bestChange(db, subject, level, marks));
  }
}

/** A report may be marked useful after a suggestion that would silence it was made. */
async function withdrawHarmful(
  db: Database,
  { watchId, watch, definition }: Subject,
  marks: Mark[],
): Promise<void> {
  for (const { id, content } of await db.suggestion.findMany({
    where: { watchId, definition, status: 'open' },
  })) {
    const { remedy } = Suggestion.parse(content);
    if (
      remedy.kind !== 'parameter' ||
      !losesUseful(watch, withParameters(watch, remedy.parameters), marks)
    )
      continue;
    await db.suggestion.updateMany({ where: { id, status: 'open' }, data: { status: 'stale' } });
  }
}

async function isNews(
  db: Database,
  { watchId, definition }: Subject,
  gap: Gap,
  noise: { markedAt: Date }[],
): Promise<boolean> {
  const where = { watchId, gap: nameOfGap(gap), status: { not: 'none' } };
  const earlier = await withGates(
    db,
    await db.suggestion.findMany({ where, orderBy: { createdAt: 'desc' }, take: 20 }),
  );
  const last = earlier.find((row) => statusOf(row, definition) !== 'stale');
  if (!last) return true;
  if (['open', 'waiting'].includes(statusOf(last, definition))) return false;
  return (
    noise.filter(({ markedAt }) => markedAt > (last.answeredAt ?? last.createdAt)).length >=
    RECURS_AT
  );
}

async function withFacts(
  db: Database,
  watchId: string,
  rows: (Omit<Mark, 'facts'> & { episode: number })[],
): Promise<Mark[]> {
  const objects = await db.watchObject.findMany({
    where: { watchId, object: { in: rows.map(({ object }) => object) } },
  });
  const states = new Map(objects.map(({ object, state }) => [object, ObjectState.parse(state)]));
  return rows.map(({ object, episode, mark, level, score }) => {
    const state = states.get(object);
    return { object, mark, level, score, facts: state?.episode === episode ? state.facts : null };
  });
}

async function bestChange(
  db: Database,
  { watchId, watch }: Subject,
  level: string,
  marks: Mark[],
): Promise<Pick<Suggestion, 'title' | 'remedy'> | null> {
  const candidates = candidatesFor(watch, level, marks);
  if (candidates.length === 0) return null;
  const rounds = await recordedRounds(db, watchId);
  const reports = reportsOf(watch, rounds);
  const [best] = candidates
    .map((parameter) => {
      const after = reportsOf(withParameters(watch, [parameter]), rounds);
      return {
        parameter,
        backtest: { rounds: rounds.length, ...compareReports(watch, reports, after, marks) },
      };
    })
    .filter(({ backtest }) => isImprovement(backtest))
    .sort(
      (a, b) =>
        b.backtest.noiseRemoved - a.backtest.noiseRemoved ||
        b.backtest.reportsAfter - a.backtest.reportsAfter,
    );
  if (!best) return null;
  const { path, before, after } = best.parameter;
  return {
    title: `${after > before ? 'Raise' : 'Lower'} ${path} of the Watch "${watch.name}" from ${before} to ${after}`,
    remedy: { kind: 'parameter', parameters: [best.parameter], backtest: best.backtest },
  };
}
