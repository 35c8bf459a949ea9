import type { TrackRecord } from '@countersign/workflows/protocol/fit-views';
import { ENOUGH_GOALS } from '@countersign/workflows/rules/fit/sample';
import { formatMeanCost, formatSample, roleLabels } from '@countersign/workflows/rules/fit/wording';
import { formatUsd } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';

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
          <th className="w-2/5">Went well (95% interval)</th>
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
              {formatSample(all)}{' '}
              {all.goals < ENOUGH_GOALS && (
                <span className="whitespace-nowrap text-muted text-xs">too few to judge</span>
              )}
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
