import type { Transaction } from '@countersign/prisma/client';
import type { PlaybookAddress } from '@countersign/workflows/protocol/playbook-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import { announce } from '../channels/announce';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';
import { describePause } from '../pause/paused';
import { playbookUrl } from '../service/links';
import { findPlaybook } from './read-playbooks';

// Hold the Playbook's lock.

export function countStrikes(db: Transaction, { project, name }: PlaybookAddress): Promise<number> {
  return db.playbookRun.count({ where: { project, playbook: name, strike: true } });
}

export async function clearStrikes(
  tx: Transaction,
  { project, name }: PlaybookAddress,
): Promise<void> {
  const where = { project, playbook: name, strike: true };
  await tx.playbookRun.updateMany({ where, data: { strike: false } });
}

/** Call it once a run is marked as a strike. After a pause, the count begins again. */
export async function countFailure(
  tx: Transaction,
  address: PlaybookAddress,
  why: string,
): Promise<void> {
  const found = await findPlaybook(tx, address);
  const failures = await countStrikes(tx, address);
  if (!found || failures < found.playbook.pauseAfter) return;
  await clearStrikes(tx, address);

  const { project, name } = address;
  const reason = `It failed ${plural(failures, 'time')} in a row. The last time: ${visibleLine(why, 300)}`;
  await lockAdminChain(tx);
  const data = { project, agent: '', playbook: name, reason, by: 'Countersign' };
  if ((await tx.pause.createMany({ data, skipDuplicates: true })).count === 0) return;
  const content = { version: 1, scope: `playbook:${name}`, project, reason };
  await recordAdminAct(tx, { type: 'service.paused', actor: 'system', content });
  await announce(tx, {
    type: 'playbook.paused',
    project,
    text: `${describePause(data)} Once it is mended: countersign resume playbook:${name} --project ${project}`,
    path: playbookUrl('', address),
    ownerId: found.ownerId,
  });
}
