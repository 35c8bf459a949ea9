import type { CheckVerdict } from '@countersign/workflows/protocol/evidence';
import type { GateRequest } from '@countersign/workflows/protocol/gate';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import { Minus, Check as Tick, X } from 'lucide-react';
import type { ReactNode } from 'react';

import { Untrusted } from '../ui/untrusted';

type Check = Extract<GateRequest, { kind: 'adopt' }>['checks'][number];

const MOST_LISTED = 4;

const verdicts = {
  passed: { Icon: Tick, colour: 'text-good', label: 'passed' },
  failed: { Icon: X, colour: 'text-bad', label: 'failed' },
  not_run: { Icon: Minus, colour: 'text-muted', label: 'not run' },
};

function Verdict({ verdict }: { verdict: CheckVerdict }): ReactNode {
  const { Icon, colour, label } = verdicts[verdict];
  return (
    <td className={`whitespace-nowrap font-medium ${colour}`}>
      <Icon className="mr-1 inline size-3.5 align-[-2px]" />
      {label}
    </td>
  );
}

/** Many checks fold into a line for each pair of verdicts, so none is left off the first screen. */
function fold(checks: Check[]): Check[] {
  if (checks.length <= MOST_LISTED) return checks;
  const groups = new Map<string, [Check, ...Check[]]>();
  for (const check of checks) {
    const key = `${check.before} ${check.after}`;
    groups.set(key, [check, ...(groups.get(key) ?? [])]);
  }
  return [...groups.values()].map((group) =>
    group.length === 1
      ? group[0]
      : {
          ...group[0],
          name: plural(group.length, 'check'),
          run: group.map(({ run }) => run).join('\n'),
        },
  );
}

export function CheckTable({ checks, narrow }: { checks: Check[]; narrow?: boolean }): ReactNode {
  if (checks.length === 0) return null;
  const lines = fold(checks).map((check, index) => ({ ...check, number: index + 1 }));
  return (
    <table className="w-full table-fixed text-left text-sm/6">
      <thead className="text-muted text-xs/5 **:font-normal">
        <tr>
          <th scope="col">{narrow ? 'Check' : 'Checks, rerun by Countersign'}</th>
          <th scope="col" className={narrow ? 'w-19' : 'w-19 sm:w-28'}>
            Before
          </th>
          <th scope="col" className={narrow ? 'w-16' : 'w-16 sm:w-28'}>
            After
          </th>
        </tr>
      </thead>
      <tbody>
        {lines.map(({ number, name, run, before, after }) => (
          <tr key={number}>
            <th scope="row" title={visibleText(run)} className="truncate pr-3 font-normal">
              <Untrusted>{name}</Untrusted>
            </th>
            <Verdict verdict={before} />
            <Verdict verdict={after} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}
