import type { PlaybookView, TriggerView } from '@countersign/workflows/protocol/playbook-views';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Command } from '../ui/command';
import { Disclosure } from '../ui/disclosure';
import { Fact, Facts } from '../ui/facts';
import { Section } from '../ui/page';
import { Due, Time } from '../ui/time';
import { Code, ShortDigest, Untrusted } from '../ui/untrusted';
import { overlapWords } from './wording';

const SHOWN_VERSIONS = 5;

function Trigger({
  text,
  when,
  nextAt,
  url,
  paused,
}: TriggerView & { paused: boolean }): ReactNode {
  return (
    <li className="space-y-1">
      <p>{text}</p>
      {when && (
        <p className="text-muted">
          Only if <Code>{when}</Code>
        </p>
      )}
      {nextAt && (
        <p className="text-muted">
          Next <Time at={nextAt} format="short" />, <Due at={nextAt} />
          {paused && '. It is skipped while this is paused'}
        </p>
      )}
      {url && <Command what="the webhook address">{url}</Command>}
    </li>
  );
}

function Versions({ versions }: Pick<PlaybookView, 'versions'>): ReactNode {
  return (
    <ul className="space-y-1.5 text-sm">
      {versions.map(({ version, digest, by, appliedAt }) => (
        <li key={version}>
          <span className="font-medium">v{version}</span> · <ShortDigest>{digest}</ShortDigest>
          <p className="text-muted">
            <Time at={appliedAt} format="short" />
            {by && <Untrusted>{`, by ${by}`}</Untrusted>}
          </p>
        </li>
      ))}
    </ul>
  );
}

export function Particulars({ playbook }: { playbook: PlaybookView }): ReactNode {
  const { triggers, versions, overlap, owner, openGoals, queued, failuresInARow } = playbook;
  const older = versions.slice(SHOWN_VERSIONS);
  return (
    <div className="space-y-6">
      <Section title="Triggers">
        {triggers.length === 0 && (
          <p className="text-muted text-sm">
            None: a person or a Watch starts it. For a schedule or a webhook, add{' '}
            <Code>triggers</Code> to its definition.
          </p>
        )}
        <ul className="space-y-3 text-sm empty:hidden">
          {triggers.map((trigger, place) => (
            <Trigger key={place} {...trigger} paused={playbook.paused !== null} />
          ))}
        </ul>
      </Section>
      <Section title="Details">
        <Facts>
          <Fact label="A new run">{overlapWords[overlap]}</Fact>
          <Fact label="Now">
            {plural(openGoals, 'open Goal')}
            {queued > 0 && `, ${queued} queued`}
          </Fact>
          <Fact label="Failures">
            {failuresInARow} in a row. It pauses at {playbook.definition.pauseAfter}
          </Fact>
          {owner && (
            <Fact label="Owner">
              <Untrusted>{owner}</Untrusted>
            </Fact>
          )}
        </Facts>
      </Section>
      <Section title="Versions">
        <Versions versions={versions.slice(0, SHOWN_VERSIONS)} />
        {older.length > 0 && (
          <Disclosure label={plural(older.length, 'older version')}>
            <Versions versions={older} />
          </Disclosure>
        )}
      </Section>
    </div>
  );
}
