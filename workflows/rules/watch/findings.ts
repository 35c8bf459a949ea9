import type { Rejection } from '../../protocol/record';
import type { Course, Findings, Gap, WatchDecision } from '../../protocol/round';
import { plural } from '../wording';
import { compareText, groupBy } from './order';
import type { Sighting } from './sightings';
import type { Survey } from './survey';

/** The required sources that did not answer in full. */
export function missingIn(surveys: Survey[]): Survey[] {
  return surveys.filter(({ coverage }) => coverage.shortcoming && !coverage.optional);
}

/** What a Round failed to see or to evaluate; `null` if nothing. */
export function troubleIn(surveys: Survey[], sightings: Sighting[]): string | null {
  const missing = missingIn(surveys).map(
    ({ coverage: { name, shortcoming } }) =>
      `The source "${name}" is unverified: ${shortcoming?.text}`,
  );
  const held = surveys.filter(({ coverage }) => coverage.held).map(({ source }) => source.name);
  const faulty = sightings.filter(({ facts }) => facts?.faults);
  const [fault] = faulty.flatMap(({ facts }) => facts?.faults ?? []).sort();
  const sentences = [
    ...missing,
    held.length > 0 &&
      `The records of ${held.sort().join(', ')} need a lookup that has failed, and will be judged again.`,
    fault && `${plural(faulty.length, 'object')} could not be judged in full. ${fault}`,
  ];
  return sentences.filter(Boolean).join(' ') || null;
}

export function findingsOf(round: {
  surveys: Survey[];
  trouble: string | null;
  rejected: Rejection[];
  decisions: WatchDecision[];
  alarms: string[];
}): Findings {
  const { surveys, trouble, rejected, decisions, alarms } = round;
  const missing = missingIn(surveys).map(({ source }) => source.name);
  const blank = decisions.filter(({ reason }) => reason === 'no_data').length;
  const doubts = [
    trouble,
    blank > 0 && `${plural(blank, 'object')} had no data in any dimension.`,
    ...surveys
      .filter(({ source }) => !source.optional)
      .flatMap(({ source, rolledOver, fallenTo }) => [
        rolledOver?.text,
        fallenTo &&
          `The source "${source.name}" has gone back to ${fallenTo}, and may be an old copy.`,
      ]),
  ].filter(Boolean);
  const hasLevel = decisions.some(
    ({ level, reason }) => level !== null || reason === 'not_worth_attention',
  );
  const count = (course: Course): number =>
    decisions.filter(({ chosen }) => chosen === course).length;
  const records = surveys.flatMap((survey) => survey.records);
  return {
    coverage: missing.length > 0 ? 'unverified' : 'verified',
    reason: doubts.join(' ') || null,
    missing,
    conclusion: hasLevel ? 'findings' : doubts.length > 0 ? 'unknown' : 'clear',
    sources: surveys.map(({ coverage }) => coverage),
    records: records.length,
    rejected: rejected.length,
    filtered: records.filter(({ rows }) => rows.every(({ fate }) => fate === 'filtered')).length,
    chosen: {
      observe: count('observe'),
      report: count('report'),
      advise: count('advise'),
      escalate: count('escalate'),
    },
    deferred: decisions.filter(({ deferred }) => deferred).length,
    alarms,
    gaps: [...rejectionGaps(rejected), ...dimensionGaps(decisions)].sort(
      (a, b) => b.count - a.count || compareText(a.about, b.about),
    ),
  };
}

export function offDutyFindings(reason: string): Findings {
  const none = findingsOf({
    surveys: [],
    trouble: reason,
    rejected: [],
    decisions: [],
    alarms: [],
  });
  return { ...none, coverage: 'not_applicable' };
}

function rejectionGaps(rejected: Rejection[]): Gap[] {
  return [...groupBy(rejected, ({ source, code }) => `${source}/${code}`)].map(([about, rows]) => ({
    kind: 'rejected',
    about,
    count: rows.length,
    text: `${plural(rows.length, 'row')} of ${rows[0]?.source} rejected. Line ${rows[0]?.line}: ${rows[0]?.text}`,
  }));
}

function dimensionGaps(decisions: WatchDecision[]): Gap[] {
  const lacking = decisions.flatMap(({ dimensions }) =>
    dimensions.filter(({ value }) => value === null),
  );
  return [...groupBy(lacking, ({ name }) => name)].map(([about, all]) => ({
    kind: 'missing_dimension',
    about,
    count: all.length,
    text: `The dimension ${about} had no value for ${plural(all.length, 'object')}: ${all[0]?.missing}.`,
  }));
}
