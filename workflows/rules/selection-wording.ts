import type { Absentee } from '../protocol/arena';
import type { SelectRequest } from '../protocol/gate';
import { trialVerdictOf } from './selection-choice';
import { visibleLine } from './visible-text';
import { listed, plural } from './wording';

type Entry = SelectRequest['proposals'][number];

const MOST_NAMED = 12;

const absences: Record<Absentee['cause'], string> = {
  late: 'did not answer in time',
  failed: 'failed',
  declined: 'declined',
  asked: 'asked a question instead',
  exhausted: 'ran out of budget',
};

export function selectHeadline(request: SelectRequest): string {
  const { proposals, round, trials, absent, timedOut } = request;
  const what =
    proposals.length === 1 ? 'the only Proposal' : `one of ${proposals.length} Proposals`;
  const passed = proposals.filter(({ trial }) => trialVerdictOf(trial) === 'passed');
  const missing = absent
    .filter(({ barrier }) => barrier === 'propose')
    .map(({ agent, cause }) => `${agent} ${absences[cause]}`);
  const sentences = [
    `Select ${what}${round > 1 ? ` of round ${round}` : ''}, and sign its Contract.`,
    trials && passed.length === 0 && 'No trial passed.',
    passed.length > 0 && `The ${trialsOf(passed)} passed.`,
    timedOut.includes('propose') && 'Proposals closed at the deadline.',
    missing.length > 0 && `Absent: ${listed(missing)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export function selectWarnings(request: SelectRequest): string[] {
  const { proposals, trials, absent, timedOut, bids } = request;
  const about = (is: (entry: Entry) => boolean, say: (some: Entry[]) => string): string[] =>
    proposals.some(is) ? [say(proposals.filter(is))] : [];
  return [
    ...timedOut.map((kind) => `The ${kind} barrier closed at its deadline, without every answer.`),
    ...absent.map(
      ({ agent, barrier, reason }) =>
        `${agent} was absent from the ${barrier} barrier. ${visibleLine(reason)}`,
    ),
    ...proposals.flatMap(trialWarnings),
    ...about(
      ({ trial }) => trialVerdictOf(trial) === 'unverified',
      (some) => `Unverified: no check was run on the ${trialsOf(some)}.`,
    ),
    ...about(
      ({ trial }) => trials && !trial,
      (some) => `${named(some)} came with no trial, so nothing shows that it would work.`,
    ),
    ...about(
      ({ examined }) => !examined,
      (some) => `${named(some)} went unchallenged: no other agent examined it.`,
    ),
    ...about(
      ({ id }) => !bids.some(({ proposal }) => proposal === id),
      (some) => `${named(some)} cannot be selected, since no agent could write it.`,
    ),
  ];
}

function trialWarnings({ id, trial }: Entry): string[] {
  if (!trial) return [];
  const failed = trial.checks
    .filter(({ after }) => after === 'failed')
    .map(({ name }) => `"${name}"`);
  const where =
    failed.length > 0
      ? `${plural(failed.length, 'check')}: ${listed(failed)}`
      : 'before its checks, on the write scope or in setup';
  const warnings = [
    trial.passed === false && `The trial of ${id} failed ${where}.`,
    trial.editedTests.length > 0 &&
      `The trial of ${id} edits tests, or what a check runs: ${listed(trial.editedTests)}.`,
  ];
  return warnings.filter((warning) => typeof warning === 'string');
}

function idsOf(entries: Entry[]): string {
  return listed(
    entries.map(({ id }) => id),
    MOST_NAMED,
  );
}

function named(entries: Entry[]): string {
  return `${entries.length > 1 ? 'Each of the Proposals' : 'Proposal'} ${idsOf(entries)}`;
}

function trialsOf(entries: Entry[]): string {
  return `trial${entries.length > 1 ? 's' : ''} of ${idsOf(entries)}`;
}
