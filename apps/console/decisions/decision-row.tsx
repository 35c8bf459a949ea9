import type { DecisionView } from '@countersign/workflows/protocol/decision-views';
import { EvidenceLevel } from '@countersign/workflows/protocol/evidence';
import { describeAsk, describeRule, describeRuling } from '@countersign/workflows/rules/gate-rules';
import { plural } from '@countersign/workflows/rules/wording';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { EvidenceList } from '../evidence/evidence-list';
import { Disclosure } from '../ui/disclosure';
import { Fact, Facts } from '../ui/facts';
import { effectState, gateKindLabels, gateStates, voteStates } from '../ui/states';
import { Time } from '../ui/time';
import { Badge } from '../ui/tone';
import { ShortDigest, Untrusted } from '../ui/untrusted';

function Deciders({ by, status, votes, rules, override, reason }: DecisionView): ReactNode {
  return (
    <>
      {by === 'nobody' && <p className="text-muted">Nobody decided it.</p>}
      {by === 'rule' && (
        <p className="font-medium">
          <Untrusted>
            {describeRuling(status === 'approved' ? 'Allowed' : 'Denied', rules)}
          </Untrusted>
        </p>
      )}
      {override && (
        <p>
          <span className="font-medium text-waiting">
            <Untrusted>{override.by.name}</Untrusted> overrode the rules
          </span>
          <Untrusted>{`: “${override.reason}”`}</Untrusted>
        </p>
      )}
      {votes.map(({ by: voter, verb, comment }) => (
        <p key={voter.id} className="line-clamp-3">
          <span className="font-medium" title={voter.email}>
            <Untrusted>{voter.name}</Untrusted>
          </span>{' '}
          {voteStates[verb].label}
          {comment && <Untrusted>{`: “${comment}”`}</Untrusted>}
        </p>
      ))}
      {reason && by !== 'people' && (
        <p className="text-muted">
          <Untrusted>{reason}</Untrusted>
        </p>
      )}
    </>
  );
}

function Checks({ checks }: { checks: NonNullable<DecisionView['checks']> }): ReactNode {
  if (checks.length === 0)
    return <span className="font-medium text-waiting">None: it was unverified</span>;
  const passed = checks.filter(({ after }) => after === 'passed').length;
  const failed = checks.filter(({ before }) => before === 'failed');
  return (
    <>
      <span className={`font-medium ${passed === checks.length ? 'text-good' : 'text-bad'}`}>
        {passed} of {plural(checks.length, 'check')} passed
      </span>
      <span className="text-muted">
        {`; ${failed.length > 0 ? failed.length : 'none'} failed before`}
      </span>
    </>
  );
}

function countLevels({ evidence }: DecisionView): string {
  return EvidenceLevel.options
    .toReversed()
    .map((level) => ({ level, count: evidence.filter((item) => item.level === level).length }))
    .filter(({ count }) => count > 0)
    .map(({ level, count }) => `${count} ${level}`)
    .join(', ');
}

function Grounds({ decision }: { decision: DecisionView }): ReactNode {
  const { goal, evidence, artifact, asks, digest } = decision;
  return (
    <div className="space-y-3 pb-1">
      <Facts>
        {asks.map((ask) => (
          <Fact key={describeRule(ask)} label="Needed">
            <Untrusted>{`${describeAsk(ask)}, by the rule ${describeRule(ask)}`}</Untrusted>
          </Fact>
        ))}
        <Fact label="Digest">
          <ShortDigest>{digest}</ShortDigest>
        </Fact>
      </Facts>
      {goal && <EvidenceList goalId={goal} evidence={evidence} latest={artifact ?? undefined} />}
    </div>
  );
}

export function DecisionRow({ decision }: { decision: DecisionView }): ReactNode {
  const { gate, goal, receipt, checks, chosen, effects, evidence } = decision;
  return (
    <li className="break-inside-avoid space-y-2 px-3 py-3 sm:px-4">
      <div>
        <div className="flex items-start justify-between gap-3">
          <h3 className="min-w-0 font-medium">
            <Link href={`/gates/${gate}`} prefetch={false} className="hover:underline">
              <Untrusted>{decision.title}</Untrusted>
            </Link>
          </h3>
          <Badge {...gateStates[decision.status]} />
        </div>
        <p className="text-muted text-xs/5">
          <Time at={decision.at} format="full" /> · {gateKindLabels[decision.kind]} in{' '}
          {decision.project} · asked for by <Untrusted>{decision.requester.name}</Untrusted>
        </p>
      </div>
      <div className="grid gap-x-8 gap-y-1.5 lg:grid-cols-2">
        <Facts className="[--fact-label:3.5rem]">
          <Fact label="Who">
            <Deciders {...decision} />
          </Fact>
          <Fact label={decision.status === 'approved' ? 'What' : 'Asked'}>
            <p className="line-clamp-3 print:line-clamp-none">
              <Untrusted>{decision.consequence}</Untrusted>
            </p>
          </Fact>
          {chosen && (
            <Fact label="Chose">
              <Untrusted>{chosen}</Untrusted>
            </Fact>
          )}
        </Facts>
        <Facts className="[--fact-label:3.5rem] empty:hidden">
          {checks && (
            <Fact label="Checks">
              <Checks checks={checks} />
            </Fact>
          )}
          {effects.length > 0 && (
            <Fact label="Then">
              <Untrusted>
                {effects.map((it) => `${effectState(it).label}: ${it.step.action}`).join('. ')}
              </Untrusted>
            </Fact>
          )}
        </Facts>
      </div>
      <div className="relative max-sm:space-y-1">
        <Disclosure
          label={
            evidence.length > 0 ? `Evidence: ${countLevels(decision)}` : 'No Evidence was on record'
          }
        >
          <Grounds decision={decision} />
        </Disclosure>
        <p className="top-0 right-0 flex gap-4 text-sm/6 sm:absolute print:hidden">
          <Link href={`/gates/${gate}`} prefetch={false} className="link">
            Gate
          </Link>
          {receipt !== null && (
            <Link
              href={`/goals/${goal}/receipt?number=${receipt}`}
              prefetch={false}
              className="link"
            >
              Receipt {receipt}
            </Link>
          )}
        </p>
      </div>
    </li>
  );
}
