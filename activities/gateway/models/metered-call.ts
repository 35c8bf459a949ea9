import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, formatUsd, plural } from '@countersign/workflows/rules/wording';
import type { Response } from 'undici';
import { costOfUsage } from '../../budgets/prices';
import type { Reservation } from '../../budgets/reservations';
import { observe, type Work } from '../../monitoring/observe';
import { callLimits } from '../call-limits';
import type { Format, Json } from '../formats/format';
import type { ModelAccess } from '../gateway';
import type { Account } from './account';
import {
  blamesOutputLimit,
  type Failure,
  mayHaveBilled,
  rateLimitWaitMs,
  unreachable,
} from './failures';
import { createMeter, type Metered } from './meter';
import { type Plan, planCall } from './plan-call';
import { type Caller, readFailure, relay } from './relay';
import { wasNeverSent } from './upstream';

/** What the calls of one session share. */
export interface CallContext {
  access: ModelAccess;
  account: Account;
  /** The turn's trace. */
  trace?: string;
  key: string | null;
  storedTokens: Map<string, number>;
  /** By model: an output limit that it took, after it refused our first guess. */
  learnedLimits: Map<string, number>;
  tell(line: string): void;
}

export interface MeteredCall extends Caller {
  format: Format;
  body: Json;
  named: unknown;
  send(model: string, body: Json): Promise<Response>;
}

/** Reserves, sends, relays and settles. Returns the provider's failure, if that is how it ended. */
export async function makeMeteredCall(
  context: CallContext,
  call: MeteredCall,
): Promise<Failure | null> {
  const { access, account, storedTokens, learnedLimits, tell } = context;
  const plan = planCall({ ...call, access, storedTokens });
  const giveUpAt = Date.now() + callLimits.rateLimitWaitMs;
  let guess = plan.guessedLimit ? learnedLimits.get(plan.model) : undefined;
  for (let tries = 1; ; tries += 1) {
    // Each try reserves afresh: a wait then holds no money, and ends if the turn has.
    const ask = { ...plan.ask, wantedOutputTokens: guess ?? plan.ask.wantedOutputTokens };
    const reservation = await account.reserve(plan.model, ask, call.gone);
    const failure = await observe(workOf(context, plan), () =>
      spend(context, call, plan, reservation),
    );
    if (!failure && guess) learnedLimits.set(plan.model, guess);
    if (!failure || tries >= callLimits.tries) return failure;
    const { outputTokens } = reservation;
    if (
      plan.guessedLimit &&
      blamesOutputLimit(failure) &&
      outputTokens > callLimits.safeOutputTokens
    ) {
      guess = Math.max(Math.floor(outputTokens / 2), callLimits.safeOutputTokens);
      continue;
    }
    const waitMs = rateLimitWaitMs(failure, tries, Date.now());
    if (waitMs === null || Date.now() + waitMs > giveUpAt) return failure;
    tell(`${plan.model} is rate-limited. Waiting ${formatDuration(waitMs)}.`);
    await sleep(waitMs, null, { signal: call.gone });
  }
}

function workOf({ access: { provider, agent, lease }, trace }: CallContext, plan: Plan): Work {
  const attributes = {
    'gen_ai.request.model': plan.model,
    'gen_ai.agent.name': agent,
    'countersign.provider': provider.name,
    'countersign.workflow': lease.goalId,
  };
  return { kind: 'model', name: 'model call', attributes, parent: trace };
}

/** One try. However it ends, the reservation is settled before the agent sees the end. */
async function spend(
  context: CallContext,
  call: MeteredCall,
  plan: Plan,
  reservation: Reservation,
): Promise<Failure | null> {
  const { access, account, key, tell } = context;
  const { lowered, outputTokens } = reservation;
  const meter = createMeter(call.format);
  let billable = false;
  let finish: () => void;
  try {
    call.gone.throwIfAborted();
    const body = call.format.write(call.body, { model: plan.model, outputTokens });
    billable = true;
    const reply = await call.send(plan.model, body);
    if (!reply.ok) {
      const failure = await readFailure(reply, key);
      billable = mayHaveBilled(failure);
      return failure;
    }
    finish = await relay(reply, call, key, (chunk) => {
      meter.feed(chunk);
      return lowered && meter.result().cut ? 'hold' : 'pass';
    });
    meter.end();
  } catch (error) {
    billable &&= !wasNeverSent(error);
    throw unreachable(access.provider, error);
  } finally {
    await settleCall(context, plan, reservation, billable ? meter.result() : null);
  }
  if (lowered && meter.result().cut) {
    tell(`The reply stopped at ${plural(outputTokens, 'token')}: the budget pays for no more.`);
    await account.exhaust(lowered);
  }
  finish();
  return null;
}

/** `metered` is `null` for a call that was clearly not billed. */
async function settleCall(
  { account, storedTokens, tell }: CallContext,
  { model, price }: Plan,
  reservation: Reservation,
  metered: Metered | null,
): Promise<void> {
  if (!metered) return account.settle(reservation, { status: 'void' });
  const reservedMicroUsd = reservation.reserve.microUsd;
  if (!metered.usage) {
    await account.settle(reservation, { status: 'estimated' });
    return tell(`${model}: no usage arrived, so it counts as ${formatUsd(reservedMicroUsd)}`);
  }
  const cost = costOfUsage(price, metered.usage);
  if (metered.responseId && storedTokens.size < callLimits.storedReplies) {
    storedTokens.set(metered.responseId, cost.tokens);
  }
  await account.settle(reservation, { status: 'settled', cost });
  const overrun = cost.microUsd - reservedMicroUsd;
  const note = overrun > 0 ? ` (${formatUsd(overrun)} more than was reserved)` : '';
  tell(`${model}: ${plural(cost.tokens, 'token')}, ${formatUsd(cost.microUsd)}${note}`);
}
