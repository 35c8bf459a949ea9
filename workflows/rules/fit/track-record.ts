import type { TrackRecord } from '../../protocol/fit-views';
import { FitRole } from '../../protocol/reputation';
import { meanMicroUsd, sampleOf } from './sample';
import type { Tally } from './tally';

/** One for each role and domain that has a result, the busiest domain first. */
export function recordsOf(tallies: (Tally & { role: FitRole })[]): TrackRecord[] {
  return FitRole.options.flatMap((role) => {
    const inRole = tallies.filter((tally) => tally.role === role);
    return [...new Set(inRole.map(({ domain }) => domain))]
      .map((domain) =>
        recordOf(
          role,
          domain,
          inRole.filter((tally) => tally.domain === domain),
        ),
      )
      .sort((a, b) => b.all.goals - a.all.goals || (a.domain < b.domain ? -1 : 1));
  });
}

function recordOf(role: FitRole, domain: string, tallies: Tally[]): TrackRecord {
  const all = sampleOf(tallies);
  const microUsd = meanMicroUsd(tallies);
  return {
    role,
    domain,
    all,
    first: sampleOf(tallies.filter(({ after }) => after.length === 0)),
    asFallback: sampleOf(tallies.filter(({ after }) => after.length > 0)),
    microUsd,
    microUsdPerSolved:
      microUsd === null || all.solved === 0
        ? null
        : Math.round((microUsd * all.goals) / all.solved),
  };
}
