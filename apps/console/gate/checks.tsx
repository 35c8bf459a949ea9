import type { CheckVerdict } from '@countersign/workflows/protocol/evidence';
import type { GateRequest } from '@countersign/workflows/protocol/gate';
import { plural } from '@countersign/workflows/rules/wording';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { type State, toneText } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';

type Check = Extract<GateRequest, { kind: 'adopt' }>['checks'][number];

const MOST_LISTED = 3;

const verdicts: Record<CheckVerdict, State> = {
  passed: { tone: 'good', label: 'passed' },
  failed: { tone: 'bad', label: 'failed' },
  not_run: { tone: 'plain', label: 'not run' },
};

function Verdict({ verdict, when }: { verdict: CheckVerdict; when: string }): ReactNode {
  const { tone, label } = verdicts[verdict];
  return (
    <span>
      <span className={`font-medium ${toneText[tone]}`}>{label}</span> {when}
    </span>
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

export function Checks({ checks }: { checks: Check[] }): ReactNode {
  if (checks.length === 0) return 'None';
  const lines = fold(checks).map((check, index) => ({ ...check, number: index + 1 }));
  return (
    <ul>
      {lines.map(({ number, name, run, before, after }) => (
        <li key={number} className="flex flex-wrap gap-x-2.5">
          <span title={run} className="truncate">
            <Untrusted>{name}</Untrusted>
          </span>
          <span className="flex items-center gap-1 whitespace-nowrap text-muted">
            <Verdict verdict={before} when="before" />
            <ArrowRight className="size-3" />
            <Verdict verdict={after} when="after" />
          </span>
        </li>
      ))}
    </ul>
  );
}
