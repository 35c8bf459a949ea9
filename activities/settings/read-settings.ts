import type { Transaction } from '@countersign/prisma/client';
import {
  defaultSettings,
  Settings,
  type SettingsInForce,
} from '@countersign/workflows/protocol/settings';
import { getObject } from '../ledger/blobs';

export async function readSettings(db: Transaction): Promise<SettingsInForce> {
  const row = await db.definition.findFirst({ where: { kind: 'settings' } });
  if (!row) return defaultSettings;
  const { kind, version, project, name, ...named } = await getObject(db, row.digest, Settings);
  return { ...defaultSettings, ...named };
}
