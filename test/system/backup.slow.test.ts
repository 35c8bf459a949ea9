import { appendFile, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { fix, goalsOn } from '../harness/goals';
import { startMailServer } from '../harness/mail-server';
import { prepareService, startService } from '../harness/service';

async function newHome() {
  const service = await prepareService();
  onTestFinished(() => service.stop());
  return service;
}

it('restores waiting Goals into a new home, where they finish and repeat nothing', async () => {
  const old = await startService({ ownServers: true });
  onTestFinished(() => old.stop());
  const mail = await startMailServer();
  onTestFinished(() => mail.stop());
  const folder = await mkdtemp(join(tmpdir(), 'countersign-backup-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const before = goalsOn(old);
  const definitions = [{ kind: 'connection', name: 'mail', smtp: mail.smtp }];
  await before.api().definition.apply.mutate({ definitions });
  const adopt = [{ capability: 'email.send', with: { to: 'team@example.com', text: 'Hello' } }];
  const [waiting, pushed] = [await before.mend(fix), await before.mend(fix)];
  const mailed = await before.mend(fix, { connections: ['mail'], adopt });
  const closed = await before.mend(fix);
  await before.vote(closed.id, 'reject');
  const oldReceipt = await before.receipt(closed.id);
  const gate = await before.gate(waiting.id);
  for (const { id } of [pushed, mailed]) await before.gate(id);
  const { to } = await old.json(['key', 'rotate']);

  expect(await old.json(['backup', folder])).toMatchObject({ openGoals: 3 });
  expect((await old.cli(['backup', folder])).stderr).toContain('is not empty');
  expect((await old.cli(['restore', folder])).stderr).toContain('overwrites nothing');
  // What the backup knows nothing of.
  for (const { id } of [pushed, mailed]) {
    await before.vote(id, 'approve');
    await before.receipt(id);
  }
  await old.cli(['down']);

  const fresh = await newHome();
  await fresh.json(['restore', folder]);
  await fresh.start();
  const after = goalsOn(fresh);
  expect(await after.vote(waiting.id, 'approve')).toMatchObject({
    id: gate.id,
    digest: gate.digest,
  });
  await after.vote(pushed.id, 'approve');
  for (const { id, repository } of [waiting, pushed]) {
    expect((await after.receipt(id)).effects).toMatchObject([{ status: 'confirmed' }]);
    expect(await repository.git('show', `countersign/${id}:src/answer.txt`)).toBe('42');
  }
  await after.vote(mailed.id, 'approve');
  const asked = await after.until(mailed.id, 'to ask', ({ gates }) => gates[0]?.kind === 'unknown');
  const { id, digest, request } = await after.gate(asked.id);
  expect(request.detail).toContain('before the backup was restored');
  await after.api().gate.vote.mutate({ id, digest, verb: 'approve', choice: 'landed' });
  expect((await after.receipt(mailed.id)).outcome).toBe('adopted');
  expect(mail.mails).toHaveLength(1);
  expect(await after.receipt(closed.id)).toEqual(oldReceipt);
  expect(await fresh.json(['audit', 'verify'])).toMatchObject({ keyId: to });

  await appendFile(join(folder, 'database.sql.gz'), 'x');
  const other = await newHome();
  const damaged = await other.cli(['restore', folder]);
  expect([damaged.exitCode, damaged.stderr]).toEqual([2, expect.stringContaining('was changed')]);
  expect((await other.cli(['backup', join(folder, 'new')])).stderr).toContain('has never run');
  expect(await readdir(other.home)).toEqual([]);
}, 400_000);
