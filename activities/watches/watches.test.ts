import { watching, watchOver } from '@countersign/test/harness/watching';
import { WatchDecision } from '@countersign/workflows/protocol/round';
import { RoundDecisions, RoundEvidence } from '@countersign/workflows/protocol/round-ledgers';
import { expect, test } from 'vitest';
import { getObject, putObject } from '../ledger/blobs';
import { replayRound } from './replay-round';
import { getChunks, putChunks } from './rounds/chunks';
import { readClosing } from './rounds/read-ledgers';
import { listRounds } from './show-round';
import { showWatch } from './show-watch';

const address = { project: 'default', name: 'risks' };

async function over(table: string, more = {}) {
  const bench = await watching();
  const file = await bench.file('items.csv', table);
  await bench.apply(watchOver([{ name: 'items', file, record: { object: 'row.id' } }], more));
  return bench;
}

test('a replay reads no source, gives the same three times, and names a decision that differs', async () => {
  const { db, admin, round, file, told } = await over('id,risk\na,0.6\nb,0.2\nc,\n,0.7\n');
  const { id } = await round();
  await file('items.csv', 'id,risk\nb,1\n');
  await round();
  for (const _ of [1, 2, 3]) {
    expect(await replayRound(admin, id)).toEqual({
      id,
      identical: true,
      decisions: 3,
      differences: [],
    });
  }
  expect(told()).toEqual(['a', 'b']);

  const closing = await readClosing(db, await db.round.findUniqueOrThrow({ where: { id } }));
  const entry = await getObject(db, closing.decisions, RoundDecisions);
  const [a, b] = await getChunks(db, entry.decisions, WatchDecision);
  const others = await putChunks(db, [
    { ...a, chosen: 'observe' },
    { ...b, why: 'Because.' },
  ]);
  const decisions = await putObject(db, { ...entry, decisions: others, acts: [] });
  await db.round.update({
    where: { id },
    data: { closing: await putObject(db, { ...closing, decisions }) },
  });
  expect(await replayRound(admin, id)).toMatchObject({
    identical: false,
    differences: [
      'The acts differ.',
      'a: it was observe (level_reached, score 0.6), and is now report (level_reached, score 0.6).',
      'b: still observe (below_levels, score 0.2), but its details differ.',
      'c: it was not decided, and is now observe (no_data, score none).',
    ],
  });
});

test('a Round too large to replay is refused before its rows are read', async () => {
  const { db, admin, round } = await over('id,risk\na,0.1\n');
  const { id } = await round();
  const closing = await readClosing(db, await db.round.findUniqueOrThrow({ where: { id } }));
  const seen = await getObject(db, closing.evidence, RoundEvidence);
  const objects = [{ digest: `sha256:${'0'.repeat(64)}`, count: 20_000 }];
  const evidence = await putObject(db, { ...seen, objects });
  await db.round.update({
    where: { id },
    data: { closing: await putObject(db, { ...closing, evidence }) },
  });
  await expect(replayRound(admin, id)).rejects.toThrow('holds 20,001 rows');
});

test('a Watch with no schedule shows when its digest is due, and a mistyped name is no empty list', async () => {
  const { admin, round } = await over('id,risk\na,0.6\n', { attention: { perDay: 0 } });
  expect(await showWatch(admin, address)).toMatchObject({ nextRunAt: null, rounds: [] });
  await expect(listRounds(admin, { ...address, name: 'risk', limit: 5 })).rejects.toThrow(
    'Did you mean "risks"?',
  );

  const midnight = new Date((await round()).at);
  midnight.setUTCHours(24, 0, 0, 0);
  const { nextRunAt } = await showWatch(admin, address);
  // A Round in the day's last second rests for a second.
  expect(nextRunAt.slice(0, 16)).toBe(midnight.toISOString().slice(0, 16));
});
