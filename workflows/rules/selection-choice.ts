import type { TrialResult } from '../protocol/arena';
import type { SelectRequest } from '../protocol/gate';
import type { Criterion, Facts } from '../protocol/policy';
import type { OptionFacts } from '../protocol/variables';
import { bidsIn } from './selection';
import { artifactIn, type Story } from './story';
import { plural } from './wording';

// How a rule selects. It goes by the Facts alone, so a policy's test cases can show what it does.

type ArenaFacts = Extract<Facts, { gate: 'select' }>['variables']['arena'];

const NO_ESTIMATE = Number.MAX_SAFE_INTEGER;

interface Measure {
  /** Less is better. */
  of(option: OptionFacts): number;
  says(best: OptionFacts): string;
}

const measures: Record<Criterion, Measure> = {
  'least-challenged': {
    // That nobody looked at a Proposal is no merit.
    of: ({ examined, challenges }) => (examined ? challenges : Number.MAX_SAFE_INTEGER),
    says: ({ challenges }) => `it is the least challenged (${plural(challenges, 'Challenge')})`,
  },
  smallest: {
    of: ({ lines }) => lines,
    says: ({ lines }) => `its trial is the smallest (${plural(lines, 'line')})`,
  },
  cheapest: {
    of: ({ usd }) => usd,
    says: ({ usd }) => `it is the cheapest by its agents' own estimate ($${usd})`,
  },
};

/** With no checks, a trial that nothing failed is still unverified. */
export function trialVerdictOf(trial: TrialResult | null): OptionFacts['trial'] {
  if (!trial) return 'none';
  if (trial.passed === false) return 'failed';
  return trial.passed && trial.checks.length > 0 ? 'passed' : 'unverified';
}

export function arenaFacts(story: Story, request: SelectRequest): ArenaFacts {
  const bids = bidsIn(story, request.round);
  const options = request.proposals.flatMap(({ id, agent, trial, examined, challenges }) => {
    const files = artifactIn(story, trial?.artifact ?? null)?.files ?? [];
    const ofProposal = {
      agent,
      trial: trialVerdictOf(trial),
      editedTests: trial?.editedTests ?? [],
      paths: files.map(({ path }) => path),
      lines: files.reduce((sum, file) => sum + file.additions + file.deletions, 0),
      examined,
      challenges: challenges.length,
    };
    return bids
      .filter((bid) => bid.proposal === id)
      .map((bid) => ({
        ...ofProposal,
        id: bid.id,
        members: bid.members.length,
        usd: bid.estimate.usd ?? NO_ESTIMATE,
      }));
  });
  return {
    round: request.round,
    trials: request.trials,
    absent: [...new Set(request.absent.map(({ agent }) => agent))],
    timedOut: request.timedOut.length > 0,
    options,
  };
}

export function whyNoChoice({ trials, options }: ArenaFacts): string | null {
  if (options.length === 0) return 'there is nothing to choose';
  const tried = trials || options.some(({ trial }) => trial !== 'none');
  return tried && options.every(({ trial }) => trial !== 'passed') ? 'no trial passed' : null;
}

/** Each test in turn keeps the best of those that are left. The reason names those that told. */
export function chooseOption(
  options: OptionFacts[],
  criterion: Criterion = 'least-challenged',
): { choice: string; reason: string } | null {
  const tests: Measure[] = [
    { of: ({ trial }) => Number(trial !== 'passed'), says: () => 'its trial passed' },
    { of: ({ editedTests }) => Number(editedTests.length > 0), says: () => 'it edits no test' },
    measures[criterion],
    ...Object.values(measures),
    { of: ({ members }) => members, says: () => 'it needs the fewest agents' },
  ];
  let left = options;
  const reasons: string[] = [];
  for (const { of, says } of tests) {
    const least = Math.min(...left.map(of));
    const best = left.filter((option) => of(option) === least);
    if (best[0] && best.length < left.length) reasons.push(says(best[0]));
    left = best;
  }
  if (!left[0]) return null;
  if (left.length > 1) reasons.push('it is the first of those that tie');
  const why = reasons.join('; of those left, ') || 'it is the only option';
  return { choice: left[0].id, reason: `${left[0].id} is chosen: ${why}.` };
}
