import type { GateView, Need } from '@countersign/workflows/protocol/views';
import { describeAsk } from '@countersign/workflows/rules/gate-rules';
import { listed } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { ToneIcon } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';

function OneNeed({ need }: { need: Need }): ReactNode {
  const { rule, quorum, signed, missing, escalated, escalate } = need;
  return (
    <li className="flex gap-2">
      <ToneIcon tone={missing > 0 ? 'waiting' : 'good'} className="mt-0.5 size-4" />
      <div className="min-w-0">
        <p>
          <span className="font-medium">
            <Untrusted>{rule}</Untrusted>
          </span>{' '}
          <span className="text-muted">
            · {signed.length} of {quorum} signed
          </span>
        </p>
        <div className="text-muted text-xs/5">
          <p>
            <Untrusted>{`Asks ${describeAsk(need)}`}</Untrusted>
          </p>
          {signed.length > 0 && (
            <p>
              <Untrusted>{`Signed by ${signed.map(({ name }) => name).join(', ')}`}</Untrusted>
            </p>
          )}
          {escalated && escalate && (
            <p className="font-medium text-waiting">
              <Untrusted>{`Escalated to ${escalate.to.join(', ')}`}</Untrusted>
            </p>
          )}
        </div>
      </div>
    </li>
  );
}

/** How far each rule of an open gate has got, and who could take it further. */
export function Needs({ gate: { needs, waitingFor } }: { gate: GateView }): ReactNode {
  const names = waitingFor.map(({ name }) => name);
  return (
    <div className="space-y-2 text-sm">
      <ul className="space-y-2">
        {needs.map((need) => (
          <OneNeed key={`${need.policy}/${need.rule}`} need={need} />
        ))}
      </ul>
      <p className="text-muted">
        {needs.length > 1 && 'Each rule needs different people. '}
        {names.length > 0 && <Untrusted>{`Still to vote: ${listed(names, 8)}. `}</Untrusted>}
        If nobody decides, it expires unapproved.
      </p>
    </div>
  );
}
