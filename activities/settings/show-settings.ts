import type { SettingsView } from '@countersign/workflows/protocol/settings';
import { EVERY_PROJECT, whyNot } from '@countersign/workflows/rules/rights';
import type { Reader } from '../people/actor';
import { readSettings } from './read-settings';

/** Anyone may learn what the settings let them do. How people sign in is for those who set it. */
export async function showSettings({ db, actor }: Reader): Promise<SettingsView> {
  const { oidc, ...rest } = await readSettings(db);
  return whyNot(actor, 'administer', EVERY_PROJECT) ? rest : { ...rest, oidc };
}
