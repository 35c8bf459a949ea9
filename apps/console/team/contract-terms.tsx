import type { Contract, Handoff } from '@countersign/workflows/protocol/contract';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatDuration, formatUsd, plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { ListFact } from '../goal/scope-facts';
import { Fact, Facts } from '../ui/facts';
import { Time } from '../ui/time';
import { HandoffWords } from './handoff-words';

type Member = Contract['members'][number];

const inTurn = (names: string[]): string => names.join(', then ');

function Terms({ member, contract }: { member: Member; contract: Contract }): ReactNode {
  const { role, scope, dependsOn, grant, budget, evidence } = member;
  const writes = role === 'writer';
  const takeover = writes ? contract.takeover : member.takeover;
  const lastResort = writes ? 'The Goal fails' : 'The writer does without';
  return (
    <Facts className="space-y-0.5!">
      {scope && <Fact label="Its part">“{visibleLine(scope, 600)}”</Fact>}
      {dependsOn.length > 0 && <Fact label="Waits for">{visibleLine(dependsOn.join(', '))}</Fact>}
      <ListFact
        label="May write"
        items={writes ? (grant.write ?? []) : []}
        none={writes && grant.write === null ? 'Any path' : 'Nothing'}
      />
      <ListFact label="Hosts" items={grant.hosts} none="None listed" />
      {grant.capabilities.length > 0 && (
        <ListFact label="May use" items={grant.capabilities} none="" />
      )}
      {evidence.length > 0 && <ListFact label="Must pass" items={evidence} none="" />}
      <Fact label="Budget">
        {formatUsd(budget.microUsd)} and {formatDuration(budget.timeMs)}
        {budget.tokens !== null && ` · ${plural(budget.tokens, 'token')}`}
        {budget.turns !== null && ` · ${plural(budget.turns, 'turn')}`}
      </Fact>
      <Fact label="If it fails">
        {takeover.length > 0 ? `${inTurn(takeover)} takes over` : lastResort}
      </Fact>
    </Facts>
  );
}

interface Props {
  contract: Contract;
  handoffs?: Handoff[];
}

/** A Contract in plain words, and what each member has handed on under it. */
export function ContractTerms({ contract, handoffs = [] }: Props): ReactNode {
  const { members, reviewer, stop } = contract;
  return (
    <div className="panel divide-y text-sm *:px-3 *:py-2.5">
      {members.map((member) => (
        <div key={`${member.role} ${member.agent}`} className="space-y-1.5">
          <p>
            <span className="font-semibold">{member.agent}</span>{' '}
            {member.role === 'writer'
              ? 'is the writer, who alone changes the files.'
              : `is the ${visibleLine(member.role, 80)}, and hands on a result.`}
          </p>
          <Terms member={member} contract={contract} />
          {handoffs
            .filter(({ role }) => role === member.role)
            .map((handoff) => (
              <HandoffWords key={handoff.turn} handoff={handoff} />
            ))}
        </div>
      ))}
      <p className="text-muted">
        {reviewer && `${reviewer}, who is no member, reviews the work. `}
        The writer gets{' '}
        {stop.repairs > 0 ? plural(stop.repairs, 'repair round') : 'no repair round'}. The result
        then goes to the adoption gate.
        {stop.deadlineAt && (
          <>
            {' '}
            Work stops at <Time at={stop.deadlineAt} format="short" />.
          </>
        )}
      </p>
    </div>
  );
}
