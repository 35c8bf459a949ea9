import type { GateView } from '@countersign/workflows/protocol/views';
import { commitOf } from '@countersign/workflows/rules/step-wording';
import { formatDuration, listed, plural } from '@countersign/workflows/rules/wording';
import { Bot, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Ruling } from '../evidence/ruling';
import { ListFact } from '../goal/scope-facts';
import { OriginWords } from '../pipeline/started-by';
import { Fact, Facts } from '../ui/facts';
import { Untrusted } from '../ui/untrusted';
import { Remedy } from '../watch/remedy';
import { CheckTable } from './checks';
import { KeyFigures } from './key-figures';
import { SecondOpinions } from './second-opinions';
import { Subject } from './subject';

function Work({ gate: { spent, budget, artifact } }: { gate: GateView }): ReactNode {
  if (!spent || !budget) return null;
  const amounts = [
    `${formatDuration(spent.timeMs)} of ${formatDuration(budget.timeMs)}`,
    budget.turns !== null && `${spent.turns} of ${plural(budget.turns, 'turn')}`,
    budget.tokens !== null &&
      `${spent.tokens.toLocaleString('en-US')} of ${plural(budget.tokens, 'token')}`,
  ];
  return (
    <Fact label="Work">
      {artifact && `By ${artifact.agent} · `}
      <span className="text-muted">{amounts.filter(Boolean).join(' · ')}</span>
    </Fact>
  );
}

function Asker({ request }: Pick<GateView, 'request'>): ReactNode {
  const commit = commitOf(request);
  const send = request.kind === 'action' ? request.plan.send : undefined;
  const party = commit ?? send;
  if (!party) return null;
  return (
    <p className="flex gap-1.5 bg-sunken px-3 py-2 text-muted text-sm sm:px-4">
      <Bot className="mt-0.75 size-3.5 shrink-0" />
      <span>
        The agent <span className="font-medium text-ink">{party.agent}</span>{' '}
        {send ? 'runs elsewhere, and needs this for' : 'asks for this, in'} turn {party.turn}.{' '}
        <a href="#steps" className="link">
          {send ? 'Read what is sent' : 'Read its inputs'}
        </a>
      </span>
    </p>
  );
}

function Circumstances({ gate }: { gate: GateView }): ReactNode {
  const signers = gate.status === 'open' ? gate.votes.map(({ by }) => by.name) : [];
  return (
    <Facts className="px-3 py-2.5 sm:px-4 sm:py-3">
      <SecondOpinions gate={gate} />
      {gate.starts && <ListFact label="Agents" items={gate.starts.agents} none="" />}
      {gate.starts && (
        <ListFact label="Runs" items={gate.starts.commands} none="No setup and no checks" />
      )}
      <Fact label="Rule">
        {gate.asks.map(({ policy, rule, ruleVersion, quorum }) => (
          <p key={`${policy}/${rule}`}>
            <Untrusted>{rule}</Untrusted>{' '}
            <span className="text-muted">
              {policy} v{ruleVersion} · asks {plural(quorum, 'approver')}
            </span>
          </p>
        ))}
        <Ruling rules={gate.rules} allowed={gate.status === 'approved'} />
      </Fact>
      {signers.length > 0 && (
        <Fact label="Signed">
          <span className="font-medium text-good">
            <Untrusted>{listed(signers)}</Untrusted>
          </span>
        </Fact>
      )}
      {gate.origin && (
        <Fact label="Playbook">
          <OriginWords origin={gate.origin} project={gate.project} />
        </Fact>
      )}
      <Work gate={gate} />
    </Facts>
  );
}

function Warnings({ warnings }: Pick<GateView, 'warnings'>): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <ul
      id="warnings"
      aria-label="Warnings"
      className="scroll-mt-16 space-y-1 bg-waiting-wash px-3 py-2 text-sm sm:px-4"
    >
      {warnings.map((warning) => (
        <li key={warning} className="flex gap-1.5">
          <TriangleAlert className="mt-0.75 size-3.5 shrink-0 text-waiting" />
          <span>
            <Untrusted>{warning}</Untrusted>
          </span>
        </li>
      ))}
    </ul>
  );
}

function Checks({ request }: Pick<GateView, 'request'>): ReactNode {
  if (request.kind !== 'adopt') return null;
  return (
    <div className="px-3 py-1.5 sm:px-4 sm:py-2.5">
      <CheckTable checks={request.checks} />
      {request.checks.length === 0 && (
        <Facts>
          <Fact label="Checks">None</Fact>
        </Facts>
      )}
    </div>
  );
}

const openTitles: Partial<Record<GateView['kind'], string>> = {
  question: 'The agent needs an answer',
  unknown: 'Did this happen?',
  select: 'Your choice',
};

/**
 * All that a quick decision needs. On a phone it has to fit on the first screen, so what can grow
 * without bound comes after the checks and the cost, and the warnings are counted at the top.
 */
export function Request({ gate }: { gate: GateView }): ReactNode {
  const { request, warnings } = gate;
  const openTitle = openTitles[gate.kind] ?? 'If you approve';
  return (
    <section aria-labelledby="request" className="panel divide-y overflow-clip shadow-xs">
      <div className="space-y-1 px-3 py-2.5 sm:px-4 sm:py-3.5">
        <div className="flex items-center justify-between">
          <h2
            id="request"
            className="font-semibold text-[0.6875rem] text-muted uppercase tracking-wider"
          >
            {gate.status === 'open' ? openTitle : 'What this gate asked'}
          </h2>
          {warnings.length > 0 && (
            <a
              href="#warnings"
              className="flex items-center gap-1 font-medium text-waiting text-xs underline underline-offset-2"
            >
              <TriangleAlert className="size-3" />
              {plural(warnings.length, 'warning')}
            </a>
          )}
        </div>
        <Subject gate={gate} />
      </div>
      <Asker request={request} />
      <Checks request={request} />
      <KeyFigures gate={gate} />
      <Warnings warnings={warnings} />
      {request.kind === 'change' && request.suggestion && (
        <div className="px-3 py-2.5 sm:px-4 sm:py-3">
          <Remedy {...request.suggestion} />
        </div>
      )}
      <Circumstances gate={gate} />
    </section>
  );
}
