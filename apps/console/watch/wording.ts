import type { Findings, RoundStage, RoundTrigger } from '@countersign/workflows/protocol/round';
import type { ObjectStatus } from '@countersign/workflows/protocol/watch-state';
import type { RoundSummary, WatchSummary } from '@countersign/workflows/protocol/watch-views';
import { actedOn } from '@countersign/workflows/rules/watch/account';
import { plural } from '@countersign/workflows/rules/wording';
import type { State } from '../ui/tone';

export const objectStates: Record<ObjectStatus, State> = {
  open: { tone: 'waiting', label: 'Open' },
  acknowledged: { tone: 'plain', label: 'Acknowledged' },
  closed: { tone: 'plain', label: 'Closed' },
};

export const triggerWords: Record<RoundTrigger, string> = {
  schedule: 'on schedule',
  push: 'for pushed rows',
  person: 'on request',
};

export const stageLabels: Record<RoundStage, string> = {
  queued: 'Queued',
  collect: 'Collecting',
  decide: 'Deciding',
  act: 'Acting',
  read_back: 'Reading back',
  closed: 'Closed',
};

/** Only a Round that saw everything and found nothing is green. */
export function findingsState({ coverage, conclusion }: Findings): State {
  if (coverage === 'not_applicable') return { tone: 'plain', label: 'Off duty' };
  if (coverage === 'unverified') return { tone: 'bad', label: 'Unverified' };
  if (conclusion === 'clear') return { tone: 'good', label: 'Clear' };
  if (conclusion === 'findings') return { tone: 'waiting', label: 'Findings' };
  return { tone: 'waiting', label: 'Unknown' };
}

export function roundState({ findings, stage }: RoundSummary): State {
  return findings ? findingsState(findings) : { tone: 'active', label: stageLabels[stage] };
}

export function watchState({ paused, rounds }: WatchSummary): State {
  if (paused) return { tone: 'waiting', label: 'Paused' };
  const last = rounds.find(({ findings }) => findings) ?? rounds[0];
  return last ? roundState(last) : { tone: 'plain', label: 'No Round yet' };
}

export function countsOf(findings: Findings): string {
  const { records, rejected, deferred, conclusion } = findings;
  const parts = [
    plural(records, 'record'),
    rejected > 0 && `${formatCount(rejected)} rejected`,
    actedOn(findings) > 0 && `${formatCount(actedOn(findings))} acted on`,
    deferred > 0 && `${formatCount(deferred)} deferred`,
    conclusion === 'findings' && actedOn(findings) + deferred === 0 && 'none acted on',
  ];
  return parts.filter(Boolean).join(', ');
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

export function formatScore(score: number): string {
  return String(Number(score.toFixed(4)));
}

/** `rate_limited` as `rate limited`. */
export function spaced(code: string): string {
  return code.replaceAll('_', ' ');
}
