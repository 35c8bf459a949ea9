import { existsSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readDocuments } from '@countersign/cli/files/read-documents';
import { resolveDefinition } from '@countersign/cli/files/resolve-paths';
import { expect, it, onTestFinished } from 'vitest';
import { storeIn } from '../../examples/solid/store.mjs';
import { goalsOn } from '../harness/goals';
import { startService } from '../harness/service';

const example = (name) => fileURLToPath(new URL(`../../examples/solid/${name}`, import.meta.url));

/** The sum of the tetrahedra between the origin and each triangle. */
function volumeOfStl(bytes) {
  let volume = 0;
  for (let at = 84; at < bytes.length; at += 50) {
    const [a, b, c, d, e, f, g, h, i] = Array.from({ length: 9 }, (_, n) =>
      bytes.readFloatLE(at + 12 + 4 * n),
    );
    volume += (a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)) / 6;
  }
  return volume;
}

it('a plate with a hole is made, changed, validated, committed, reverted and replayed', async () => {
  const service = await startService();
  const root = await mkdtemp(join(tmpdir(), 'countersign-solid-'));
  onTestFinished(() => service.stop().finally(() => rm(root, { recursive: true })));
  const goals = goalsOn(service);
  const data = join(root, 'data');
  const files = await readDocuments([example('pack.yaml'), example('goal.yaml')]);
  const [pack, agent] = files.definitions.map(({ value, folder }) =>
    resolveDefinition(value, folder),
  );
  expect(pack.mcp.command).toEqual(['node', example('server.mjs'), example('data')]);
  pack.mcp.command[2] = data;
  const [{ after }] = await goals.api().definition.apply.mutate({ definitions: [pack, agent] });
  expect(after.pinned).toMatchObject({ capabilities: 12, warnings: [] });
  const goal = files.goals[0].value;

  const wrong = await goals.receipt(
    await goals.submit({ ...goal, brief: 'The volume must be 12 cm3.' }),
  );
  expect(wrong.reason).toContain('is 11607.301 mm3, and not 12 cm3');
  expect([wrong.effects, wrong.decisions, existsSync(data)]).toEqual([[], [], false]);

  const exact = 60 * 40 * 5 - Math.PI * (25.4 / 4) ** 2 * 5;
  expect(goal.brief).toContain(`${exact.toFixed(3)} mm3`);
  const id = await goals.submit(goal);
  const nextGate = async (last) => {
    await goals.until(
      id,
      'to go on',
      (it) => it.status === 'closed' || it.gates.some((gate) => gate.id !== last.id),
    );
    return goals.vote(id, 'approve');
  };
  await goals.gate(id);
  expect(existsSync(data)).toBe(false);
  const made = await goals.vote(id, 'approve');
  const changed = await nextGate(made);
  expect(changed.request.plan.revisions).toEqual({ solid: '5' });
  expect(changed.request.plan.steps[0].preview).toContain(
    `"drilled-plate" goes from 11607.301 mm3 to ${exact.toFixed(3)} mm3`,
  );

  const { outcome, effects } = await goals.receipt(id);
  expect(outcome).toBe('adopted');
  const [checked, exported] = effects.slice(-2).map(({ output }) => output);
  expect(checked.volume.value).toBeCloseTo(exact, 6);
  expect(volumeOfStl(await readFile(join(data, exported.file)))).toBeCloseTo(exact, 2);

  await goals.api().goal.revert.mutate({ id });
  await nextGate(changed);
  expect((await goals.receipt(id)).outcome).toBe('reverted');
  const { parameters, solids, revision } = storeIn(data).latest();
  expect({ parameters, solids, revision }).toEqual({ parameters: {}, solids: {}, revision: 14 });
  expect(await readdir(data)).not.toContain(exported.file);

  const replay = await goals.api().goal.replay.query({ id });
  expect(replay).toMatchObject({ identical: true, verdicts: { tokens: 2 } });
  expect(storeIn(data).latest().revision).toBe(14);
}, 300_000);
