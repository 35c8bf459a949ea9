import type { Sample } from '@countersign/workflows/protocol/fit';
import type { TrackRecord } from '@countersign/workflows/protocol/fit-views';
import { ENOUGH_GOALS } from '@countersign/workflows/rules/fit/sample';
import { formatMeanCost, formatSample, roleLabels } from '@countersign/workflows/rules/fit/wording';
import { formatUsd } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';

/** The share as a dot on its interval, from 0 to 100%. The figures stand beside it. */
function Interval({ sample: { solved, goals, low, high } }: { sample: Sample }): ReactNode {
  if (goals === 0) return null;
  return (
    <div aria-hidden="true" className="relative my-2 h-1.5 w-full max-w-32 rounded-full bg-line">
      <div
        className="absolute inset-y-0 rounded-full bg-accent-fill/45"
        style={{ left: `${low * 100}%`, right: `${(1 - high) * 100}%` }}
      />
      <div
        className="absolute top-1/2 size-2.5 -translate-1/2 rounded-full bg-accent-fill"
        style={{ left: `${(solved / goals) * 100}%` }}
      />
    </div>
  );
}

export function RecordTable({
  records,
  metered,
}: {
  records: TrackRecord[];
  metered: boolean;
}): ReactNode {
  return (
    <table className="w-full table-fixed text-left text-sm tabular-nums [&_td]:py-1.5 [&_td]:pr-3 [&_td]:align-top">
      <thead className="text-muted text-xs/5">
        <tr className="*:font-normal">
          <th>Domain</th>
          <th className="w-2/5">
            Went well<span className="max-sm:sr-only">, with its 95% interval</span>
          </th>
          <th>Cost a Goal</th>
          <th className="max-sm:hidden">Cost a solved Goal</th>
        </tr>
      </thead>
      <tbody className="divide-y border-t">
        {records.map(({ role, domain, all, microUsd, microUsdPerSolved }) => (
          <tr key={`${role}/${domain}`}>
            <td className="wrap-anywhere">
              {domain} <span className="text-muted">{roleLabels[role].toLowerCase()}</span>
            </td>
            <td>
              <div className="flex gap-x-4 max-md:flex-col-reverse">
                <Interval sample={all} />
                <p>
                  {formatSample(all)}{' '}
                  {all.goals < ENOUGH_GOALS && (
                    <span className="whitespace-nowrap text-muted text-xs">too few to judge</span>
                  )}
                </p>
              </div>
            </td>
            <td>{formatMeanCost(microUsd, metered)}</td>
            <td className="max-sm:hidden">
              {microUsdPerSolved === null ? '–' : formatUsd(microUsdPerSolved)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
