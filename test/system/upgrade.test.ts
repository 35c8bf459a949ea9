import { readdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GateKind } from '@countersign/workflows/protocol/gate';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { finishGoals, STORED_HOME } from '../compatibility/waiting-goals';
import { goalsOn } from '../harness/goals';
import { prepareService } from '../harness/service';
import { slow } from '../harness/slow';

const stored = fileURLToPath(new URL('../compatibility/stored', import.meta.url));
const releases = readdirSync(stored).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));

// The oldest has the furthest to come.
it.each(slow ? releases : releases.slice(0, 1))(
  'opens the data of %s, and finishes what waits at each kind of gate',
  async (name) => {
    const folder = await mkdtemp(join(tmpdir(), 'countersign-backup-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    await execa('tar', ['-xzf', join(stored, name), '-C', folder]);
    const service = await prepareService();
    onTestFinished(() => service.stop());
    onTestFinished(() => rm(STORED_HOME, { recursive: true, force: true }));
    await service.json(['restore', folder]);
    await service.start();
    const goals = goalsOn(service);
    const waiting = await goals.api().gate.list.query({});
    expect(waiting.map(({ kind }) => kind).sort()).toEqual(GateKind.options.toSorted());

    await finishGoals(goals);

    for (const { goal, kind } of waiting.filter((gate) => gate.goal)) {
      const { outcome, reason } = await goals.receipt(goal);
      expect(outcome, `${kind}: ${reason}`).toBe(kind === 'action' ? 'reverted' : 'adopted');
    }
    expect(await service.json(['get', 'budget'])).toHaveLength(1);
    expect((await service.json(['audit', 'verify'])).result).not.toBe('fail');
  },
  300_000,
);
