import type { Step } from '@countersign/workflows/protocol/effect';
import type { GateView } from '@countersign/workflows/protocol/views';
import {
  formatCost,
  formatDuration,
  formatUsd,
  plural,
} from '@countersign/workflows/rules/wording';
import { TriangleAlert, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { LineCounts } from '../diff/line-counts';
import { Ruling } from '../evidence/ruling';
import { ListFact } from '../goal/scope-facts';
import { AgentWord } from '../ui/agent-word';
import { Fact, Facts } from '../ui/facts';
import { Time, TimeLeft } from '../ui/time';
import { Untrusted } from '../ui/untrusted';
import { Checks } from './checks';

function Reversibility({
  reversible,
  children,
}: {
  reversible: boolean;
  children: string;
}): ReactNode {
  const Icon = reversible ? Undo2 : TriangleAlert;
  return (
    <p className={`flex gap-1.5 text-sm ${reversible ? 'text-muted' : 'font-medium text-waiting'}`}>
      <Icon className="mt-0.75 size-3.5 shrink-0" />
      {children}
    </p>
  );
}

function Steps({ steps }: { steps: Step[] }): ReactNode {
  const numbered = steps.map((step, index) => ({ ...step, number: index + 1 }));
  return (
    <ol className={steps.length > 1 ? 'list-decimal space-y-2 pl-5 marker:text-muted' : ''}>
      {numbered.map(({ number, consequence, reversible }) => (
        <li key={number} className="space-y-1">
          <p className="font-medium sm:text-[1rem]/6">
            <Untrusted>{consequence}</Untrusted>
          </p>
          <Reversibility reversible={reversible}>
            {reversible ? 'Can be undone' : 'Cannot be undone'}
          </Reversibility>
        </li>
      ))}
    </ol>
  );
}

function Subject({ gate: { request, headline } }: { gate: GateView }): ReactNode {
  switch (request.kind) {
    case 'adopt':
    case 'action':
      return <Steps steps={request.plan.steps} />;
    case 'question':
      return (
        <AgentWord agent={request.agent} verb="asks">
          {request.question}
        </AgentWord>
      );
    case 'submit':
    case 'change':
      return (
        <p className="font-medium sm:text-[1rem]/6">
          <Untrusted>{headline}</Untrusted>
        </p>
      );
    case 'budget':
      return (
        <>
          <p className="font-medium sm:text-[1rem]/6">{headline}</p>
          <Reversibility reversible={false}>What is spent cannot be taken back</Reversibility>
        </>
      );
  }
}

function Cost({ spent, budget }: Pick<GateView, 'spent' | 'budget'>): ReactNode {
  if (!spent || !budget) return null;
  return (
    <Fact label="Cost">
      {formatCost(spent)} <span className="text-muted">of {formatUsd(budget.microUsd)} · </span>
      {formatDuration(spent.timeMs)}{' '}
      <span className="text-muted">of {formatDuration(budget.timeMs)}</span>
      {budget.turns !== null && (
        <span className="text-muted">
          {' '}
          · {spent.turns} of {plural(budget.turns, 'turn')}
        </span>
      )}
      {budget.tokens !== null && (
        <span className="text-muted">
          {' '}
          · {spent.tokens.toLocaleString('en-US')} of {plural(budget.tokens, 'token')}
        </span>
      )}
    </Fact>
  );
}

function Figures({ gate }: { gate: GateView }): ReactNode {
  const { request, artifact, spent, budget } = gate;
  return (
    <Facts className="px-3 py-2.5 sm:px-4 sm:py-3">
      {request.kind === 'adopt' && request.checks.length === 0 && <Fact label="Checks">None</Fact>}
      {artifact && artifact.files.length > 0 && (
        <Fact label={'plan' in request ? 'Change' : 'So far'}>
          <a href="#diff" className="link">
            {plural(artifact.files.length, 'file')}
          </a>{' '}
          <LineCounts files={artifact.files} /> <span className="text-muted">by</span>{' '}
          {artifact.agent}
        </Fact>
      )}
      {gate.starts && <ListFact label="Agents" items={gate.starts.agents} none="" />}
      {gate.starts && (
        <ListFact label="Runs" items={gate.starts.commands} none="No setup and no checks" />
      )}
      <Cost spent={spent} budget={budget} />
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
      {gate.closedAt ? (
        <Fact label="Closed">
          <Time at={gate.closedAt} format="short" />
        </Fact>
      ) : (
        <Fact label="Deadline">
          <Time at={gate.expiresAt} format="short" />
          <span className="text-muted">
            {' '}
            · <TimeLeft until={gate.expiresAt} />
          </span>
        </Fact>
      )}
    </Facts>
  );
}

/** All that a quick decision needs. On a phone it has to fit on the first screen. */
export function Request({ gate }: { gate: GateView }): ReactNode {
  const openTitle = gate.kind === 'question' ? 'The agent needs an answer' : 'If you approve';
  return (
    <section aria-labelledby="request" className="panel divide-y overflow-clip shadow-xs">
      <div className="space-y-1 px-3 py-2.5 sm:px-4 sm:py-3.5">
        <h2
          id="request"
          className="font-semibold text-[0.6875rem] text-muted uppercase tracking-wider"
        >
          {gate.status === 'open' ? openTitle : 'What this gate asked'}
        </h2>
        <Subject gate={gate} />
      </div>
      {gate.warnings.length > 0 && (
        <ul aria-label="Warnings" className="space-y-1 bg-waiting-wash px-3 py-2 text-sm sm:px-4">
          {gate.warnings.map((warning) => (
            <li key={warning} className="flex gap-1.5">
              <TriangleAlert className="mt-0.75 size-3.5 shrink-0 text-waiting" />
              <span>
                <Untrusted>{warning}</Untrusted>
              </span>
            </li>
          ))}
        </ul>
      )}
      {gate.request.kind === 'adopt' && <Checks checks={gate.request.checks} />}
      <Figures gate={gate} />
    </section>
  );
}
