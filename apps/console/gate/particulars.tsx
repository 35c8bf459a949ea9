import type { GateView } from '@countersign/workflows/protocol/views';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { VoteList } from '../evidence/vote-list';
import { BaseFacts, ListFact } from '../goal/scope-facts';
import { Fact, Facts } from '../ui/facts';
import { Section } from '../ui/page';
import { Time } from '../ui/time';
import { Code, ShortDigest, Untrusted } from '../ui/untrusted';
import { Needs } from './needs';
import { Override } from './override';

export function Particulars({ gate, className }: { gate: GateView; className: string }): ReactNode {
  const open = gate.status === 'open';
  return (
    <div className={`space-y-6 ${className}`}>
      {open && (
        <Section title="Who is needed">
          <Needs gate={gate} />
          {gate.canOverride && <Override gate={gate} />}
        </Section>
      )}
      <Section title="Votes">
        <VoteList votes={gate.votes} format="short" />
        {gate.votes.length === 0 && (
          <p className="text-muted text-sm">{open ? 'None yet.' : 'Nobody voted.'}</p>
        )}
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
          <Fact label="Project">{gate.project}</Fact>
          {gate.base && <BaseFacts base={gate.base} />}
          {gate.goal && <ListFact label="Hosts" items={gate.hosts} none="None listed" />}
          {gate.goal && (
            <Fact label="Goal">
              <Link href={`/goals/${gate.goal}`} prefetch={false} className="link">
                <Code>{gate.goal}</Code>
              </Link>
            </Fact>
          )}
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
