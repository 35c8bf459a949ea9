import type { DecisionFilter, DecisionPage } from '@countersign/workflows/protocol/decision-views';
import { totalsOf } from '@countersign/workflows/rules/decided';
import type { Reader } from '../people/actor';
import { findDecisions } from './find-decisions';
import { viewDecisions } from './view-decisions';

const MOST_COUNTED = 20_000;

/** A page of Decisions, the newest first, and what all that match add up to. */
export async function listDecisions(
  reader: Reader,
  { offset, limit, ...filter }: DecisionFilter & { offset: number; limit: number },
  most = MOST_COUNTED,
): Promise<DecisionPage> {
  const { decisions, next } = await findDecisions(reader, filter, { most });
  return {
    decisions: await viewDecisions(reader, decisions.slice(offset, offset + limit)),
    totals: totalsOf(decisions),
    cutAt: next?.closedAt.toISOString() ?? null,
  };
}
