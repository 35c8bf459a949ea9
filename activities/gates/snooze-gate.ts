import { type Caller, requireRight } from '../people/actor';
import { findGate } from './find-gate';

// However long the snooze, the gate comes back while there is still time to decide it.
const lastCallMs = 3_600_000;

/** Hides a gate from one person's Inbox until then. `null` brings it back. */
export async function snoozeGate(
  { db, actor }: Caller,
  gateId: string,
  wanted: string | null,
): Promise<void> {
  const gate = await findGate(db, gateId);
  requireRight(actor, 'vote', gate.project);
  const mine = { gateId, userId: actor.person.id };
  if (wanted === null) {
    await db.snooze.deleteMany({ where: mine });
    return;
  }
  const leftMs = gate.expiresAt.getTime() - Date.now();
  const latest = gate.expiresAt.getTime() - Math.min(lastCallMs, leftMs / 2);
  const until = new Date(Math.min(Date.parse(wanted), latest));
  await db.snooze.upsert({
    where: { gateId_userId: mine },
    create: { ...mine, until },
    update: { until },
  });
}
