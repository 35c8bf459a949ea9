import type { GateView } from '@countersign/workflows/protocol/views';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { VoteList } from '../evidence/vote-list';
import { BaseFacts, ListFact } from '../goal/scope-facts';
import { Fact, Facts } from '../ui/facts';
import { Section } from '../ui/page';
import { Time } from '../ui/time';
import { Code, ShortDigest, Untrusted } from '../ui/untrusted';

function whoIsNeeded({ asks, votes, status, kind, project }: GateView): string | null {
  if (status !== 'open') return votes.length === 0 ? 'Nobody voted.' : null;
  if (kind === 'question') return `Needs an answer from any approver in the project “${project}”.`;
  const needed = asks.reduce((sum, ask) => sum + ask.quorum, 0) - votes.length;
  const who = plural(needed, votes.length > 0 ? 'more approver' : 'approver');
  return `Needs ${who} in the project “${project}”. If nobody decides, it expires unapproved.`;
}

export function Particulars({ gate, className }: { gate: GateView; className: string }): ReactNode {
  const needed = whoIsNeeded(gate);
  return (
    <div className={`space-y-6 ${className}`}>
      <Section title="Votes">
        <VoteList votes={gate.votes} format="short" />
        {needed && <p className="text-muted text-sm">{needed}</p>}
      </Section>
      <Section title="Details">
        <Facts>
          <Fact label="Requester">
            <Untrusted>{gate.requester.name}</Untrusted>
          </Fact>
          <Fact label="Opened">
            <Time at={gate.openedAt} format="short" />
          </Fact>
          {'plan' in gate.request && (
            <ListFact
              label="Target"
              items={gate.request.plan.steps.map(({ target }) => target)}
              none=""
            />
          )}
          <BaseFacts base={gate.base} />
          <ListFact label="Hosts" items={gate.hosts} none="None listed" />
          <Fact label="Gate">
            <Code>{gate.id}</Code>
          </Fact>
          <Fact label="Digest">
            <ShortDigest>{gate.digest}</ShortDigest>
          </Fact>
        </Facts>
      </Section>
    </div>
  );
}
