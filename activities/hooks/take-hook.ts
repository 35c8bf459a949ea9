import type { Database } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { plural } from '@countersign/workflows/rules/wording';
import { fireTrigger } from '../playbooks/fire-trigger';
import { recordSkippedRound } from '../schedules/skipped-round';
import type { Foundations } from '../service/dependencies';
import { pushRows } from '../watches/rounds/push-rows';
import { type Entrance, findEntrances } from './find-hook';
import type { HookAddress, HookEnvelope, Taken } from './hook-request';
import { hookPath } from './links';
import { type Delivery, openDelivery } from './open-delivery';
import { whyOurOwn } from './own-effect';
import { isSigned } from './signatures';

export type HookTools = Pick<Foundations, 'db' | 'secrets' | 'log'>;

/** Verifies a webhook and starts what it asks for. Taking it again starts nothing more. */
export async function takeHook(
  tools: HookTools,
  envelope: HookEnvelope,
  body: Buffer,
): Promise<Taken> {
  const { db } = tools;
  const { address, claims } = envelope;
  const entrances = await openedBy(tools, envelope, body);
  const scheme = entrances[0]?.verify;
  if (!scheme) {
    const message =
      "The webhook's signature does not match. Give the sender the secret that the definition names, and let nothing change the body on its way.";
    throw new CountersignError('unauthenticated', message);
  }
  const delivery = openDelivery(scheme, claims, body);
  const fromGitHub = scheme === 'github' ? delivery.event : undefined;
  if (fromGitHub && 'zen' in fromGitHub && 'hook_id' in fromGitHub) {
    return ignored('It is a ping, and its signature holds.');
  }
  const skip = fromGitHub && (await whyOurOwn(db, fromGitHub));
  return address.kind === 'watch'
    ? toWatch(db, address, delivery, skip)
    : toPlaybook(db, address, delivery, entrances, skip);
}

/** The entrances whose secret signed it. A secret that cannot be read shuts only its own. */
async function openedBy(
  { db, secrets, log }: HookTools,
  { address, claims }: HookEnvelope,
  body: Buffer,
): Promise<Entrance[]> {
  const opened: Entrance[] = [];
  let isUnsure = false;
  for (const entrance of await findEntrances(db, address)) {
    if (!claims[entrance.verify]) continue;
    try {
      const secret = await secrets.resolve(entrance.secret, `The webhook ${hookPath(address)}`);
      if (isSigned(entrance.verify, secret, claims, body)) opened.push(entrance);
    } catch (err) {
      isUnsure = true;
      log.warn({ err }, 'could not verify a webhook');
    }
  }
  if (opened.length > 0 || !isUnsure) return opened;
  // Where the secret is kept is not for an unverified sender to learn.
  const message =
    "The webhook's secret cannot be read where the service runs. The worker's log says what is missing.";
  throw new CountersignError('unavailable', message);
}

/** The first trigger whose `when` holds takes it, so one delivery is one Goal. */
async function toPlaybook(
  db: Database,
  { project, name }: HookAddress,
  { key, id, event }: Delivery,
  entrances: Entrance[],
  skip: string | undefined,
): Promise<Taken> {
  if (!event) {
    throw new CountersignError('invalid', "The webhook's body is not a JSON object. Send one.");
  }
  const cause = { kind: 'webhook', delivery: id } as const;
  const triggers = entrances.map(({ index }) => index);
  const run = await fireTrigger(db, { project, name, triggers, key, cause, event, skip });
  if (run) return { result: run.status, reason: run.reason, goal: run.goal };
  return ignored("No trigger's `when` holds for it.");
}

function toWatch(
  db: Database,
  { project, name, source = '' }: HookAddress,
  { key, payload }: Delivery,
  skip: string | undefined,
): Promise<Taken> {
  const push = { project, name, key: `${key}/${source}` };
  return db.$transaction(async (tx) => {
    if (skip) {
      await recordSkippedRound(tx, { ...push, reason: skip });
      return { result: 'skipped', reason: skip, goal: null };
    }
    const { rows, round } = await pushRows(tx, { ...push, source, bytes: payload });
    return {
      result: 'pushed',
      reason: `${plural(rows, 'row')} for the Round ${round}.`,
      goal: null,
    };
  });
}

function ignored(reason: string): Taken {
  return { result: 'ignored', reason, goal: null };
}
