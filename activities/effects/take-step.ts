import type { Effect, Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { landed } from '@countersign/workflows/rules/story';
import { withGoal } from '../goals/lock-goal';
import { record } from '../ledger/chain';
import type { ReadBack, Subject, Writer } from '../packs/capability';
import { withCatalog } from '../packs/catalog';
import type { Dependencies } from '../service/dependencies';
import { findCapability } from './adoption';
import { claimStep } from './claim-step';

type Result = Pick<Effect, 'status' | 'detail' | 'output'>;

/** Claim, act, confirm, record. It may be run again after a crash at any point between them. */
export async function takeStep(
  { db, catalogs, secrets }: Pick<Dependencies, 'db' | 'catalogs' | 'secrets'>,
  input: { goalId: string; gateId: string; index: number },
): Promise<boolean | 'paused'> {
  const claim = await claimStep(db, input);
  if (claim.state === 'paused') return 'paused';
  if (claim.state === 'ended') return claim.landed;

  const { intent, subject } = claim;
  const result = await withCatalog(catalogs, subject.goal, (catalog) => {
    const capability = findCapability(catalog, intent.step.capability, intent.step.major);
    return resultOf(claim.state, capability, intent.step, subject);
  });

  const content: Effect = { ...intent, ...result, detail: secrets.scrub(result.detail) };
  const key = `${input.gateId}/${input.index}`;
  await withGoal(db, input.goalId, (tx) =>
    record(tx, input.goalId, key, { type: 'effect.ended', content }),
  );
  return landed(content);
}

async function resultOf(
  state: 'claimed' | 'resumed' | 'withdrawn',
  capability: Writer,
  step: Step,
  subject: Subject,
): Promise<Result> {
  const look = (): Promise<ReadBack> => capability.readBack(step, subject);
  if (state === 'withdrawn') {
    const seen = await look().catch(() => null);
    return seen?.state === 'landed'
      ? confirmed(seen)
      : unknown(step, 'It was interrupted, and then stopped.');
  }
  if (state === 'resumed') {
    const seen = await look();
    if (seen.state === 'landed') return confirmed(seen);
    // Finding nothing does not prove that a slow request will not land.
    if (capability.descriptor.retry === 'never') {
      return unknown(step, 'It was interrupted, and may not be sent twice.');
    }
  }

  const refusal = await capability.act(step, subject).then(() => null, refusalIn);
  const seen = await look().catch((error: unknown): ReadBack => {
    // A target that refuses because it is gone cannot be read back either.
    if (refusal && refusalIn(error)) return { state: 'absent' };
    throw error;
  });
  if (seen.state === 'landed') return confirmed(seen);
  if (seen.state === 'incomplete') return unknown(step, `${refusal ?? ''} ${seen.detail}`.trim());
  if (!refusal) return unknown(step, 'It was accepted, and is not to be found.');
  // An earlier attempt may have landed it, and someone changed the target since.
  if (state === 'resumed')
    return unknown(step, `It was interrupted, and cannot be tried again. ${refusal}`);
  return { status: 'failed', detail: refusal, output: {} };
}

/** The words of a final refusal. Any other error is thrown on, so that the step is tried again. */
function refusalIn(error: unknown): string {
  if (error instanceof CountersignError && error.code !== 'unavailable') return error.message;
  throw error;
}

function confirmed({ detail, output }: Extract<ReadBack, { state: 'landed' }>): Result {
  return { status: 'confirmed', detail, output };
}

function unknown(step: Step, why: string): Result {
  return { status: 'unknown', detail: `${why} Look at ${step.target} yourself.`, output: {} };
}
