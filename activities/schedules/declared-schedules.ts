import type { Transaction } from '@countersign/prisma/client';
import { Definition } from '@countersign/workflows/protocol/definitions';
import type { Timing } from '@countersign/workflows/rules/slots';
import { getObjects } from '../ledger/blobs';
import { digestOf } from '../ledger/digest';

export const PIPELINE_KINDS = ['playbook', 'watch'];

export interface DeclaredSchedule {
  id: string;
  project: string;
  name: string;
  /** Which of a Playbook's triggers it is; `null` for a Watch. */
  trigger: number | null;
  timing: Timing;
  /** Of the timing alone, so that a change to the rest of a definition loses no slot. */
  digest: string;
  appliedAt: Date;
}

/** What the definitions in force ask for. */
export async function declaredSchedules(
  db: Transaction,
  only: { project?: string; name?: string } = {},
): Promise<DeclaredSchedule[]> {
  const rows = await db.definition.findMany({ where: { ...only, kind: { in: PIPELINE_KINDS } } });
  const applied = await getObjects(db, rows, (row) => row.digest, Definition);
  return applied.flatMap(([{ updatedAt }, definition]) => schedulesIn(definition, updatedAt));
}

export async function findSchedule(db: Transaction, id: string): Promise<DeclaredSchedule | null> {
  const [project, , name] = id.split('/');
  return (await declaredSchedules(db, { project, name })).find((each) => each.id === id) ?? null;
}

export function schedulesIn(definition: Definition, appliedAt: Date): DeclaredSchedule[] {
  const { kind, project, name } = definition;
  const scheduleOf = (
    { cron, every, timezone }: Timing,
    trigger: number | null,
  ): DeclaredSchedule[] => {
    if (!cron && !every) return [];
    const id = [project, kind, name, ...(trigger === null ? [] : [trigger])].join('/');
    const timing = cron ? { cron, timezone: timezone ?? 'UTC' } : { every };
    return [{ id, project, name, trigger, timing, digest: digestOf(timing), appliedAt }];
  };
  if (definition.kind === 'watch') return scheduleOf(definition, null);
  return definition.kind === 'playbook' ? definition.triggers.flatMap(scheduleOf) : [];
}
