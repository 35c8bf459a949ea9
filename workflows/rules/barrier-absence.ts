import type { Absentee } from '../protocol/arena';
import type { BarrierName } from './barrier';
import type { Standing } from './barrier-standing';
import { excerpt } from './checks';

const REASON_CHARACTERS = 400;

export function absenteesAt({ kind }: BarrierName, standings: Standing[]): Absentee[] {
  return standings
    .filter(({ answered }) => !answered)
    .map((standing) => ({ agent: standing.agent, barrier: kind, ...whyAbsent(standing) }));
}

function whyAbsent(standing: Standing): Pick<Absentee, 'cause' | 'reason'> {
  const { last } = standing;
  const shortfall = standing.shortfall ?? last?.shortfall;
  const problem = standing.problem ?? (last?.status === 'failed' ? (last.problem ?? '') : null);
  const brief = (text: string): string => excerpt(text, REASON_CHARACTERS);
  if (problem !== null) return { cause: 'failed', reason: `It failed. ${brief(problem)}`.trim() };
  if (shortfall) {
    return { cause: 'exhausted', reason: shortfall.scope?.text ?? "The Goal's budget ran out." };
  }
  if (last?.answer?.kind === 'question') {
    return { cause: 'asked', reason: `It asked: ${brief(last.answer.question)}` };
  }
  if (last?.answer?.kind === 'cannotProceed') {
    return { cause: 'declined', reason: `It cannot proceed: ${brief(last.answer.reason)}` };
  }
  const began = (last?.attempts ?? 0) > 0;
  const reason = began
    ? 'It had not answered by the deadline.'
    : 'Its turn was still waiting to start at the deadline.';
  return { cause: 'late', reason };
}
