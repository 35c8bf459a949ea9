import type { Effect, Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { landed } from '@countersign/workflows/rules/story';
import { withGoal } from '../goals/lock-goal';
import { record } from '../ledger/chain';
import type { Capability, Subject } from '../packs/capability';
import type { Dependencies } from '../service/dependencies';
import { findCapability } from './adoption';
import { claimStep } from './claim-step';

type Result = Pick<Effect, 'status' | 'detail' | 'output'>;

/** Claim, act, confirm, record. It may be run again after a crash at any point between them. */
export async function takeStep(
  { db, catalog, secrets }: Pick<Dependencies, 'db' | 'catalog' | 'secrets'>,
  input: { goalId: string; gateId: string; index: number },
): Promise<boolean> {
  const claim = await claimStep(db, input);
  if (claim.state === 'ended') return claim.landed;

  const { intent, subject } = claim;
  const capability = findCapability(catalog, intent.step.capability, intent.step.major);
  const result =
    (claim.state === 'resumed' && (await lookBeforeRetrying(capability, intent.step, subject))) ||
    (await actAndConfirm(capability, intent.step, subject));

  const content: Effect = { ...intent, ...result, detail: secrets.scrub(result.detail) };
  const key = `${input.gateId}/${input.index}`;
  await withGoal(db, input.goalId, (tx) =>
    record(tx, input.goalId, key, { type: 'effect.ended', content }),
  );
  return landed(content);
}

/** `null` if it is safe to act again. */
async function lookBeforeRetrying(
  capability: Capability,
  step: Step,
  subject: Subject,
): Promise<Result | null> {
  const seen = await capability.readBack(step, subject);
  if (seen.state === 'landed')
    return { status: 'confirmed', detail: seen.detail, output: seen.output };
  if (capability.descriptor.retry !== 'never') return null;
  // Finding nothing does not prove that a slow request will not land.
  return {
    status: 'unknown',
    detail: 'It was interrupted, and may not be sent twice.',
    output: {},
  };
}

async function actAndConfirm(
  capability: Capability,
  step: Step,
  subject: Subject,
): Promise<Result> {
  const refusal = await capability.act(step, subject).then(
    () => null,
    (error: unknown) => {
      if (error instanceof CountersignError && error.code !== 'unavailable') return error.message;
      throw error;
    },
  );
  // A target that refuses because it is gone cannot be read back either.
  const seen = await capability.readBack(step, subject).catch((error: unknown) => {
    if (refusal === null) throw error;
    return { state: 'absent' } as const;
  });
  if (seen.state === 'landed')
    return { status: 'confirmed', detail: seen.detail, output: seen.output };
  if (seen.state === 'absent' && refusal) return { status: 'failed', detail: refusal, output: {} };
  const found =
    seen.state === 'incomplete' ? seen.detail : `It is not to be found at ${step.target}.`;
  return { status: 'unknown', detail: `${refusal ?? ''} ${found}`.trim(), output: {} };
}
