import type { Database } from '@countersign/prisma/client';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { messageOf } from '@countersign/workflows/protocol/errors';
import type { Trigger } from '@countersign/workflows/protocol/playbook';
import type { PlaybookRun } from '@countersign/workflows/protocol/playbook-views';
import { findPlaybook } from './read-playbooks';
import { type Start, startPlaybook } from './start-playbook';
import { inputsOfTrigger } from './trigger-inputs';

export interface Firing extends Omit<Start, 'inputs' | 'inherited'> {
  /** Its place in the Playbook's `triggers`. */
  trigger: number;
  /** A webhook's body. A schedule's is `{ slot }`. */
  event?: JsonObject;
}

/** `null` if the trigger's `when` is false, or the Playbook has no such trigger any more. */
export async function fireTrigger(
  db: Database,
  { trigger: at, event, ...start }: Firing,
): Promise<PlaybookRun | null> {
  const { cause } = start;
  const trigger = (await findPlaybook(db, start))?.playbook.triggers[at];
  if (!trigger || (cause.kind === 'cron' && !trigger.cron)) return null;
  if (cause.kind === 'webhook' && !trigger.webhook) return null;
  const variables = { event: event ?? (cause.kind === 'cron' ? { slot: cause.slot } : {}) };
  const given = givenBy(trigger, variables);
  return given && startPlaybook(db, { ...start, ...given, skip: start.skip ?? given.skip });
}

/** A trigger that cannot be evaluated is a skip, so that a misspelt field shows. */
export function givenBy(
  trigger: Trigger,
  variables: object,
): Pick<Start, 'inputs' | 'skip'> | null {
  try {
    const inputs = inputsOfTrigger(trigger, variables);
    return inputs && { inputs };
  } catch (error) {
    return { inputs: {}, skip: messageOf(error) };
  }
}
