import type { GateView } from '@countersign/workflows/protocol/views';
import { commitOf } from '@countersign/workflows/rules/step-wording';
import {
  formatCost,
  formatDuration,
  formatUsd,
  plural,
} from '@countersign/workflows/rules/wording';
import { Bot, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { LineCounts } from '../diff/line-counts';
import { Ruling } from '../evidence/ruling';
import { ListFact } from '../goal/scope-facts';
import { OriginWords } from '../pipeline/started-by';
import { AgentWord } from '../ui/agent-word';
import { Fact, Facts } from '../ui/facts';
import { Time, TimeLeft } from '../ui/time';
import { Untrusted } from '../ui/untrusted';
import { Remedy } from '../watch/remedy';
import { CheckTable } from './checks';
import { Doubt } from './doubt';
import { SecondOpinions } from './second-opinions';
import { Consequences } from './steps';

function Subject({ gate: { request, headline } }: { gate: GateView }): ReactNode {
  switch (request.kind) {
    case 'adopt':
    case 'action':
      return <Consequences steps={request.plan.steps} />;
    case 'unknown':
      return <Doubt request={request} />;
    case 'question':
      return (
        <AgentWord agent={request.agent} verb="asks">
          {request.question}
        </AgentWord>
      );
    case 'select':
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
          <p className="flex gap-1.5 font-medium text-sm text-waiting">
            <TriangleAlert className="mt-0.75 size-3.5 shrink-0" />
            What is spent cannot be taken back
          </p>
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
      <SecondOpinions gate={gate} />
      {gate.starts && <ListFact label="Agents" items={gate.starts.agents} none="" />}
      {gate.starts && (
        <ListFact label="Runs" items={gate.starts.commands} none="No setup and no checks" />
      )}
      {gate.origin && (
        <Fact label="Playbook">
          <OriginWords origin={gate.origin} project={gate.project} />
        </Fact>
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

const openTitles: Partial<Record<GateView['kind'], string>> = {
  question: 'The agent needs an answer',
  unknown: 'Did this happen?',
  select: 'Your choice',
};

/** All that a quick decision needs. On a phone it has to fit on the first screen. */
export function Request({ gate }: { gate: GateView }): ReactNode {
  const openTitle = openTitles[gate.kind] ?? 'If you approve';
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
      <Asker request={gate.request} />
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
      {gate.request.kind === 'adopt' && gate.request.checks.length > 0 && (
        <div className="px-3 py-2 sm:px-4 sm:py-2.5">
          <CheckTable checks={gate.request.checks} />
        </div>
      )}
      {gate.request.kind === 'change' && gate.request.suggestion && (
        <div className="px-3 py-2.5 sm:px-4 sm:py-3">
          <Remedy {...gate.request.suggestion} />
        </div>
      )}
      <Figures gate={gate} />
    </section>
  );
}
