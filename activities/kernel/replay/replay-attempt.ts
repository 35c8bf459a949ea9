import type { Database } from '@countersign/prisma/client';
import type { KernelEntry } from '@countersign/workflows/protocol/kernel-record';
import { advance, entriesOf, stateAfter } from '@countersign/workflows/rules/kernel-state';
import { checkPlan } from '@countersign/workflows/rules/plan-check';
import { checkToken } from '@countersign/workflows/rules/token-check';
import { readSnapshot } from '../../packs/catalog';
import { findCapabilities } from '../../search/find';
import { createSecrets } from '../../secrets/secrets';
import { createLog } from '../../service/log';
import { checkInput } from '../check-input';
import { scrubJson } from '../scrub-json';
import type { AttemptRecord } from '../seal-records';
import { compare, type Findings, unlessGone } from './findings';

/** Puts each recorded question to the same rules again, in the state that the entries before it left. */
export async function replayAttempt(
  db: Database,
  project: string,
  record: AttemptRecord,
  findings: Findings,
): Promise<void> {
  const place = `turn ${record.turn}, attempt ${record.attempt}`;
  const entries = (await unlessGone(findings, place, record.entries)) ?? [];
  const [opened] = entriesOf(entries, 'opened');
  if (!opened) return;
  const snapshot = await unlessGone(findings, place, () => readSnapshot(db, opened.catalog));
  const descriptors = new Map(snapshot?.descriptors.map((each) => [each.id, each]));
  const state = stateAfter([]);
  // With no variable and no secret, it holds no provider's key.
  const env = { NODE_ENV: process.env.NODE_ENV };
  const secrets = createSecrets(env);
  const offline = { db, env, secrets, log: createLog('replay', secrets, 'silent') };

  const replay = async (entry: KernelEntry, at: string): Promise<void> => {
    if (entry.kind === 'presented') {
      const replayed = checkToken(entry, state);
      compare(findings, 'tokens', at, { recorded: entry.diagnostics, replayed });
    } else if (entry.kind === 'checked' && snapshot) {
      const diagnostics = checkPlan(entry, { descriptors, opened, state, checkInput });
      const replayed = diagnostics.map((each) => scrubJson(secrets, each));
      compare(findings, 'plans', at, { recorded: entry.diagnostics, replayed });
    } else if (entry.kind === 'searched' && snapshot) {
      const { query, learned, suspended, hits: recorded } = entry;
      const situation = { ...opened.situation, suspended };
      const search = { project, catalog: opened.catalog, learned, situation, query, replay: true };
      const replayed = await findCapabilities(offline, search);
      compare(findings, 'searches', at, { recorded, replayed });
    }
  };

  for (const [index, entry] of entries.entries()) {
    const at = `${place}, entry ${index}`;
    await unlessGone(findings, at, () => replay(entry, at));
    advance(state, entry);
  }
}
