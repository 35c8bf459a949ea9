import type { Transaction } from '@countersign/prisma/client';
import type { Effect } from '@countersign/workflows/protocol/effect';
import type { GateRequest } from '@countersign/workflows/protocol/gate';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { LANDED } from '@countersign/workflows/rules/gate-request';
import { effectsIn, placeOf } from '@countersign/workflows/rules/story';
import { readStory, record } from '../ledger/chain';

/** Records what people say of a step of unknown outcome. Their word never makes it `confirmed`. */
export async function recordAttestation(
  tx: Transaction,
  goalId: string,
  request: Extract<GateRequest, { kind: 'unknown' }>,
  { people, choice }: { people: Person[]; choice: string | undefined },
): Promise<void> {
  const place = placeOf(request);
  const effects = effectsIn(await readStory(tx, goalId, ['effect.ended']));
  const doubtful = effects.find((effect) => placeOf(effect) === place);
  if (!doubtful) throw new Error(`The step ${place} is not on record`);
  const who = `${people.map(({ name }) => name).join(' and ')} ${people.length > 1 ? 'say' : 'says'}`;
  const word: Pick<Effect, 'status' | 'detail'> =
    choice === LANDED
      ? {
          status: 'acknowledged',
          detail: `${who} that the step to ${doubtful.step.action} happened. Nothing else confirms it.`,
        }
      : { status: 'failed', detail: `${who} that it did not happen.` };
  await record(tx, goalId, `${place}/${request.attempt}/attested`, {
    type: 'effect.ended',
    content: { ...doubtful, ...word, attestedBy: people },
  });
}
