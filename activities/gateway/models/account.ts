import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@countersign/prisma/client';
import type { Shortfall } from '@countersign/workflows/protocol/budget';
import type { Ask } from '@countersign/workflows/rules/budget';
import { formatUsd, plural } from '@countersign/workflows/rules/wording';
import {
  type Reservation,
  type ReserveResult,
  reserve,
  type Settlement,
  settle,
} from '../../budgets/reservations';
import type { Log } from '../../service/log';
import { callLimits } from '../call-limits';
import type { ModelAccess } from '../gateway';
import { Refusal } from '../refusal';

/** One session's dealings with the budget. */
export interface Account {
  /** Waits its turn, and for reservations that are in the way. Otherwise throws a Refusal. */
  reserve(model: string, ask: Ask, signal: AbortSignal): Promise<Reservation>;
  /** Never rejects. */
  settle(reservation: Reservation, settlement: Settlement): Promise<void>;
  /** Reports that the budget has run out, once the calls under way have settled. */
  exhaust(shortfall: Shortfall): Promise<void>;
}

interface AccountSettings {
  db: Database;
  log: Log;
  access: ModelAccess;
  onExhausted?(shortfall: Shortfall): void;
}

/** A settlement in this session wakes a waiting call at once. One elsewhere is found by looking. */
const lookAgainMs = 500;
const settleTries = 3;

export function turnIsOver(): Refusal {
  return new Refusal(403, 'This turn is over, so it can call no model. Stop working.');
}

export function createAccount({ db, log, access, onExhausted }: AccountSettings): Account {
  const open = new Set<string>();
  const events = new EventEmitter().setMaxListeners(0);
  // Calls reserve in order, so that a large one is not starved and only one holds a connection.
  let queue: Promise<unknown> = Promise.resolve();
  let exhausted = false;

  async function waitForRoom(model: string, ask: Ask, signal: AbortSignal): Promise<ReserveResult> {
    const deadline = Date.now() + callLimits.reservationWaitMs;
    while (Date.now() < deadline) {
      signal.throwIfAborted();
      const woken = once(events, 'settled', { signal: AbortSignal.timeout(lookAgainMs) }).catch(
        () => null,
      );
      const result = await reserve(db, { lease: access.lease, agent: access.agent, model, ask });
      if (result.kind === 'grant') open.add(result.id);
      if (result.kind !== 'wait') return result;
      await woken;
    }
    return { kind: 'wait' };
  }

  async function exhaust(shortfall: Shortfall): Promise<void> {
    const underWay = [...open];
    while (underWay.some((id) => open.has(id))) await once(events, 'settled');
    if (exhausted) return;
    exhausted = true;
    onExhausted?.(shortfall);
  }

  return {
    exhaust,
    async reserve(model, ask, signal) {
      const turn = queue.then(() => waitForRoom(model, ask, signal));
      queue = turn.catch(() => null);
      const result = await turn;
      if (result.kind === 'grant') return result;
      if (result.kind === 'fenced') throw turnIsOver();
      if (result.kind === 'wait') {
        throw new Refusal(503, 'Other calls still hold the rest of the budget. Try again.');
      }
      await exhaust(result.shortfall);
      throw overBudget(model, result.shortfall);
    },
    async settle(reservation, settlement) {
      for (let tries = 1; tries <= settleTries; tries += 1) {
        try {
          await settle(db, reservation, settlement);
          break;
        } catch (error) {
          // Left open, it is settled at its worst case when the turn ends.
          log.error({ err: error, reservation: reservation.id }, 'Could not settle a model call');
          await sleep(lookAgainMs);
        }
      }
      open.delete(reservation.id);
      events.emit('settled');
    },
  };
}

function overBudget(model: string, { dimension, needed, scope }: Shortfall): Refusal {
  const amount = dimension === 'usd' ? formatUsd(needed) : plural(needed, 'token');
  if (scope) {
    const message = `${scope.text} A call to ${model} could take ${amount}. The work so far is kept.`;
    return new Refusal(402, message);
  }
  return new Refusal(
    402,
    `What is left of the Goal's budget cannot pay for a call to ${model}, which could take ` +
      `${amount}. The work so far is kept, and a person will be asked to raise the budget.`,
  );
}
