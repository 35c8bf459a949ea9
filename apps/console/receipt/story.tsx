import type { Receipt } from '@countersign/workflows/protocol/receipt';
import { plural } from '@countersign/workflows/rules/wording';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { OpenDissent } from '../arena/objections';
import { LineCounts } from '../diff/line-counts';
import { EffectList, OutsideLink } from '../evidence/effect-list';
import { EvidenceList } from '../evidence/evidence-list';
import { Ruling } from '../evidence/ruling';
import { VoteList } from '../evidence/vote-list';
import { FrozenShortlist } from '../fit/lineup';
import { BaseFacts } from '../goal/scope-facts';
import { SpendMeters } from '../goal/spend';
import { TurnItem } from '../goal/turns';
import { ReviewList } from '../team/review-list';
import { Fact, Facts } from '../ui/facts';
import { Section } from '../ui/page';
import { gateKindLabels, gateStates } from '../ui/states';
import { Time } from '../ui/time';
import { Badge } from '../ui/tone';
import { Code, Paragraph, Path, ShortDigest, Untrusted } from '../ui/untrusted';
import { ArenaStory, Selected } from './arena-story';

const MOST_FILES = 500;

function Overview({ receipt }: { receipt: Receipt }): ReactNode {
  const { goal } = receipt;
  return (
    <div className="grid gap-x-10 gap-y-7 sm:grid-cols-[3fr_2fr]">
      <Section title="The Goal">
        <Facts>
          <Fact label="Requester">
            <Untrusted>{goal.requester.name}</Untrusted>{' '}
            <span className="text-muted">{goal.requester.email}</span>
          </Fact>
          <Fact label="Goal">
            <Code>{goal.id}</Code>
          </Fact>
          <Fact label="Project">
            {goal.project} <span className="text-muted">· {goal.domain}</span>
          </Fact>
          <BaseFacts base={goal.base} />
          <Fact label="Started">
            <Time at={receipt.startedAt} format="full" />
          </Fact>
          <Fact label="Closed">
            <Time at={receipt.closedAt} format="full" />
          </Fact>
        </Facts>
      </Section>
      <Section title="Spend">
        <SpendMeters spent={receipt.spent} budget={receipt.budget} />
      </Section>
    </div>
  );
}

function Decisions({ decisions }: Pick<Receipt, 'decisions'>): ReactNode {
  if (decisions.length === 0) return null;
  return (
    <Section title="Decisions">
      <ol className="panel divide-y text-sm">
        {decisions.map(({ gate, kind, status, digest, asks, votes, rules, override }) => (
          <li key={gate} className="break-inside-avoid space-y-2 px-3 py-2.5">
            <div className="flex items-start justify-between gap-3">
              <p className="text-muted">
                <Link href={`/gates/${gate}`} prefetch={false} className="link font-medium">
                  {gateKindLabels[kind]} gate
                </Link>{' '}
                · digest <ShortDigest>{digest}</ShortDigest>
                {asks.map(({ rule, ruleVersion }) => ` · rule ${rule} v${ruleVersion}`)}
              </p>
              <Badge {...gateStates[status]} />
            </div>
            <Ruling rules={rules} allowed={status === 'approved'} />
            <VoteList votes={votes} format="full" />
            {override && (
              <p className="font-semibold text-waiting">
                Overridden by <Untrusted>{override.by.name}</Untrusted>
              </p>
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}

function Files({ artifact }: Pick<Receipt, 'artifact'>): ReactNode {
  if (!artifact || artifact.files.length === 0) return null;
  const { files, agent } = artifact;
  return (
    <Section
      title="The change"
      aside={
        <>
          {plural(files.length, 'file')} by {agent} <LineCounts files={files} />
        </>
      }
    >
      <ul className="panel space-y-0.5 px-3 py-2 text-sm">
        {files.slice(0, MOST_FILES).map((file) => (
          <li key={file.path} className="flex items-baseline justify-between gap-3">
            <span>
              <Path>{file.path}</Path>{' '}
              <span className="text-muted text-xs">
                {file.change !== 'modified' && file.change} {file.binary && 'binary'}
              </span>
            </span>
            <LineCounts files={[file]} />
          </li>
        ))}
        {files.length > MOST_FILES && (
          <li className="text-muted">
            And {plural(files.length - MOST_FILES, 'more file')}. The download lists them all.
          </li>
        )}
      </ul>
    </Section>
  );
}

function Work({ turns, agents }: Pick<Receipt, 'turns' | 'agents'>): ReactNode {
  if (turns.length === 0) return null;
  return (
    <Section title="Turns">
      <ol className="panel divide-y">
        {turns
          .toSorted((a, b) => a.number - b.number)
          .map((turn) => {
            const agent = agents.find(({ name }) => name === turn.agent);
            const words = [
              agent && `${agent.adapter} agent`,
              agent?.profile,
              agent?.model,
              turn.program,
              !turn.metered && 'unmetered',
            ];
            return (
              <TurnItem key={turn.number} turn={turn}>
                <p className="-mt-1 text-muted text-xs">
                  <Untrusted>{words.filter(Boolean).join(' · ')}</Untrusted>
                  {turn.artifact && (
                    <>
                      {' '}
                      · version <ShortDigest>{turn.artifact}</ShortDigest>
                    </>
                  )}
                </p>
              </TurnItem>
            );
          })}
      </ol>
    </Section>
  );
}

function PullRequest({ pullRequest }: Pick<Receipt, 'pullRequest'>): ReactNode {
  if (!pullRequest) return null;
  const { url, state, at, by, mergeCommit, head, headIsOurs } = pullRequest;
  return (
    <Section title="The pull request, as GitHub told it">
      <Facts>
        <Fact label="Address">
          <OutsideLink url={url} />
        </Fact>
        <Fact label={state === 'merged' ? 'Merged' : 'Closed'}>
          <Time at={at} format="full" />
          {by && <Untrusted>{` by ${by}`}</Untrusted>}
          {mergeCommit && (
            <>
              , as <ShortDigest>{mergeCommit}</ShortDigest>
            </>
          )}
        </Fact>
        <Fact label="Head">
          <ShortDigest>{head}</ShortDigest>{' '}
          <span className={headIsOurs ? 'text-muted' : 'font-medium text-waiting'}>
            {headIsOurs ? 'is the commit that was approved' : 'is not the commit that was approved'}
          </span>
        </Fact>
      </Facts>
    </Section>
  );
}

function Faults({ faults }: Pick<Receipt, 'faults'>): ReactNode {
  if (faults.length === 0) return null;
  const numbered = faults.map((fault, index) => ({ ...fault, number: index + 1 }));
  return (
    <Section title="Faults">
      <ol className="panel divide-y text-sm">
        {numbered.map(({ number, turn, attempt, blame, message }) => (
          <li key={number} className="break-inside-avoid px-3 py-2">
            <p className="text-muted text-xs/5">
              {blame === 'agent' ? 'The agent’s fault' : 'Countersign’s fault'}
              {turn !== null && ` · turn ${turn}`}
              {attempt !== null && ` · attempt ${attempt}`}
            </p>
            <Paragraph>{message}</Paragraph>
          </li>
        ))}
      </ol>
    </Section>
  );
}

/** Everything here is read from the signed Statement. */
export function Story({ receipt }: { receipt: Receipt }): ReactNode {
  return (
    <>
      <PullRequest pullRequest={receipt.pullRequest} />
      <Overview receipt={receipt} />
      <Selected receipt={receipt} />
      <OpenDissent dissent={receipt.dissent} />
      <ReviewList
        reviews={receipt.reviews}
        dissent={receipt.dissent}
        latest={receipt.artifact?.digest}
      />
      <Decisions decisions={receipt.decisions} />
      <EffectList effects={receipt.effects} />
      <Files artifact={receipt.artifact} />
      <EvidenceList
        goalId={receipt.goal.id}
        evidence={receipt.evidence}
        trials={receipt.proposals}
        latest={receipt.artifact?.digest}
      />
      <ArenaStory receipt={receipt} />
      <FrozenShortlist shortlist={receipt.shortlist} />
      <Work turns={receipt.turns} agents={receipt.agents} />
      <Faults faults={receipt.faults} />
    </>
  );
}
