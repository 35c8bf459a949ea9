import type { Decision } from '../../protocol/gate';
import { MEMBER_SCOPE } from '../../protocol/member-names';
import type { Receipt } from '../../protocol/receipt';
import type { Cause, ReputationEvent } from '../../protocol/reputation';

// Only what the verifier found, what the system saw and what people decided is read here. No
// summary, confidence or other word of an agent is.

export type Verdict = Pick<ReputationEvent, 'positive' | 'level' | 'cause'>;

export type Turn = Receipt['turns'][number];

export interface Judged extends Verdict, Pick<ReputationEvent, 'agent' | 'role' | 'after'> {
  turns: Turn[];
  /** It is about the Goal's final work, of which a follow-up may think differently. */
  ofResult: boolean;
}

export function against(cause: Cause): Verdict {
  return { positive: false, level: 'observed', cause };
}

export function isByPeople({ votes, override }: Decision): boolean {
  return votes.length > 0 || override !== null;
}

/** What people said of the final work. A rule's approval or denial says nothing of its quality. */
export function wordOfPeople({ decisions, outcome }: Receipt): Verdict | null {
  if (outcome === 'cancelled') return null;
  const last =
    decisions.findLast(({ kind }) => kind === 'adopt') ??
    decisions.findLast(({ kind }) => kind === 'action');
  if (!last || !isByPeople(last)) return null;
  // An agent may get over a refused action, and may fail after an approved one.
  const counts = (ending: Receipt['outcome']): boolean =>
    last.kind === 'adopt' || outcome === ending;
  if (last.status === 'approved' && counts('adopted')) {
    return { positive: true, level: 'accepted', cause: 'approved' };
  }
  const refused = last.votes.some(({ verb }) => verb === 'reject') && counts('rejected');
  return refused ? { positive: false, level: 'accepted', cause: 'rejected' } : null;
}

/** A revert that could undo only some steps was still wanted. One that was refused says nothing. */
export function laterWordOf({ outcome }: Receipt): Verdict | null {
  if (outcome === 'merged') return { positive: true, level: 'accepted', cause: 'merged' };
  if (outcome === 'closed') return { positive: false, level: 'accepted', cause: 'closed' };
  const reverted = outcome === 'reverted' || outcome === 'partial';
  return reverted ? { positive: false, level: 'accepted', cause: 'reverted' } : null;
}

/** Each writer in turn. All but the last were taken over from, and so failed. */
export function writersIn(receipt: Receipt, word: Verdict | null): Judged[] {
  const { turns, artifact, proposals } = receipt;
  const writing = turns.filter(({ duty }) => duty.kind === 'write');
  // A selected trial that passed is adopted with no further turn.
  const ofTrial = writing.length === 0 && proposals.some(({ selected }) => selected) && artifact;
  const names = ofTrial ? [artifact.agent] : [...new Set(writing.map(({ agent }) => agent))];
  const trials = turns.filter(({ duty }) => duty.kind === 'propose' || duty.kind === 'trial');
  return names.flatMap((agent, position): Judged[] => {
    const own = (ofTrial ? trials : writing).filter((turn) => turn.agent === agent);
    const ofResult = position === names.length - 1;
    const verdict = ofResult ? (word ?? ofLastWriter(receipt, own)) : failureOf(receipt, own);
    const after = names.slice(0, position);
    return verdict ? [{ ...verdict, agent, role: 'writer', after, turns: own, ofResult }] : [];
  });
}

function ofLastWriter(receipt: Receipt, turns: Turn[]): Verdict | null {
  const { outcome, artifact, decisions } = receipt;
  if (outcome === 'cancelled' || outcome === 'unchanged') return null;
  const offered = decisions.findLast(({ kind }) => kind === 'adopt');
  if (offered && offered.status !== 'revised') return ofChecks(receipt, artifact?.digest ?? null);

  const last = turns.at(-1);
  const raise = decisions.findLast(({ kind }) => kind === 'budget');
  // A wider budget may have been spent by others.
  if (raise?.status === 'rejected' && last?.shortfall && !last.shortfall.scope) {
    return against('overspent');
  }
  const ended = outcome === 'failed' || outcome === 'abstained';
  return ended && !wasCutOff(receipt, last) ? failureOf(receipt, turns) : null;
}

/** Whether our trouble ended the Goal: a turn began and never ended, or a step never got through. */
function wasCutOff({ faults, ledger }: Receipt, last: Turn | undefined): boolean {
  const ours = faults.filter(({ blame }) => blame === 'system');
  if (ours.some(({ turn }) => (turn ?? 0) > (last?.number ?? 0))) return true;
  const lastStep = ledger.links.findLast(({ type }) =>
    ['turn.ended', 'tree.verified', 'fault.recorded'].includes(type),
  );
  return lastStep?.type === 'fault.recorded' && faults.at(-1)?.blame === 'system';
}

/** What the verifier found of an Artifact; `null` if it failed nothing and ran no check. */
export function ofChecks({ evidence }: Receipt, artifact: string | null): Verdict | null {
  const verified = evidence.filter(
    ({ source, level }) => source === 'verifier' && level !== 'declared',
  );
  const found = verified.filter((each) => artifact !== null && each.artifact === artifact);
  const failed = found.find(({ passed }) => passed === false);
  if (failed) {
    return {
      positive: false,
      level: failed.run ? 'reproduced' : 'observed',
      cause: 'checks_failed',
    };
  }
  if (!found.some(({ kind }) => kind === 'check')) return null;
  // Checks that passed before the work show only that it broke nothing.
  const level = baseFailed(verified) ? 'reproduced' : 'observed';
  return { positive: true, level, cause: 'checks_passed' };
}

function baseFailed(evidence: Receipt['evidence']): boolean {
  return evidence.some(
    ({ artifact, kind, passed }) => artifact === null && kind === 'check' && passed === false,
  );
}

/** How a writer failed; `null` unless the Receipt shows that it was the writer's doing. */
function failureOf(receipt: Receipt, turns: Turn[]): Verdict | null {
  const last = turns.at(-1);
  if (!last) return null;
  if (last.status !== 'completed') return breakdownOf(receipt, last);
  if (last.problem !== null) return against('delivered_nothing');
  if (last.artifact === null)
    return baseFailed(receipt.evidence) ? against('delivered_nothing') : null;
  const checks = ofChecks(receipt, last.artifact);
  return checks?.positive === false ? checks : null;
}

/** Why a turn gave no answer, if that was the agent's doing. A cancel, a pause or our crash is not. */
export function breakdownOf(
  { faults }: Receipt,
  { number, status, shortfall }: Turn,
): Verdict | null {
  if (status === 'cannot_proceed') return against('gave_up');
  if (status === 'exhausted')
    return shortfall?.scope?.name === MEMBER_SCOPE ? against('overspent') : null;
  const lastFault = faults.findLast(({ turn }) => turn === number);
  return status === 'failed' && lastFault?.blame === 'agent' ? against('broke_down') : null;
}
