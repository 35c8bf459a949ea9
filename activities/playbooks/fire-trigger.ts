import type { Database } from '@countersign/prisma/client';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { messageOf } from '@countersign/workflows/protocol/errors';
import type { Trigger } from '@countersign/workflows/protocol/playbook';
import type { PlaybookRun } from '@countersign/workflows/protocol/playbook-views';
import { findPlaybook } from './read-playbooks';
import { type Start, startPlaybook } from './start-playbook';
import { inputsOfTrigger } from './trigger-inputs';

export interface Firing extends Omit<Start, 'inputs' | 'inherited'> {
  /** The places in the Playbook's `triggers` of those that may take it. */
  triggers: number[];
  /** A webhook's body. A schedule's is `{ slot }`. */
  event?: JsonObject;
}

/** `null` if each trigger's `when` is false, or the Playbook has no such trigger any more. */
export async function fireTrigger(
  db: Database,
  { triggers: places, event, ...start }: Firing,
): Promise<PlaybookRun | null> {
  const { cause } = start;
  const triggers = (await findPlaybook(db, start))?.playbook.triggers.filter(
    ({ cron, webhook }, at) => places.includes(at) && (cause.kind === 'cron' ? cron : webhook),
  );
  const variables = { event: event ?? (cause.kind === 'cron' ? { slot: cause.slot } : {}) };
  const given = givenBy(triggers ?? [], variables);
  return given && startPlaybook(db, { ...start, ...given, skip: start.skip ?? given.skip });
}

type Given = Pick<Start, 'inputs' | 'skip'>;

/** By the first that holds. If none does, one that cannot be evaluated is a skip, so that a misspelt field shows. */
export function givenBy(triggers: Trigger[], variables: object): Given | null {
  const all = triggers.flatMap((trigger): Given | [] => {
    try {
      const inputs = inputsOfTrigger(trigger, variables);
      return inputs ? { inputs } : [];
    } catch (error) {
      return { inputs: {}, skip: messageOf(error) };
    }
  });
  return all.find(({ skip }) => !skip) ?? all[0] ?? null;
}
