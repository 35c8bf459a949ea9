import type { SourceCoverage } from '@countersign/workflows/protocol/round';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Section } from '../ui/page';
import { Time } from '../ui/time';
import { Badge } from '../ui/tone';
import { Sentence } from '../ui/untrusted';
import { formatCount } from '../watch/wording';

function Source({ source }: { source: SourceCoverage }): ReactNode {
  const { name, status, optional, shortcoming, window, rows, records, rejected, watermark } =
    source;
  return (
    <li className="space-y-0.5">
      <p className="flex items-start justify-between gap-3">
        <span className="min-w-0">
          <span className="font-medium">{name}</span>{' '}
          {optional && <span className="text-muted">optional</span>}
        </span>
        {status === 'verified' ? (
          <Badge tone="good" label="Verified" />
        ) : (
          <Badge tone="bad" label="Unverified" />
        )}
      </p>
      {shortcoming && (
        <p>
          <Sentence>{shortcoming.text}</Sentence>
        </p>
      )}
      {source.held && <p>A lookup failed, so its rows were not all judged.</p>}
      <p className="text-muted">
        {plural(rows, 'row')}, {plural(records, 'record')}
        {rejected > 0 && `, ${formatCount(rejected)} rejected`}
      </p>
      <p className="text-muted">
        Asked for {window.from ? <Time at={window.from} format="short" /> : 'all up'} to{' '}
        <Time at={window.to} format="short" />
      </p>
      {status !== 'verified' && watermark && (
        <p className="text-muted">
          Last seen in full <Time at={watermark.through} format="short" />
        </p>
      )}
    </li>
  );
}

export function Sources({ sources }: { sources: SourceCoverage[] }): ReactNode {
  if (sources.length === 0) return null;
  return (
    <Section title="Sources">
      <ul className="space-y-3 text-sm">
        {sources.map((source) => (
          <Source key={source.name} source={source} />
        ))}
      </ul>
    </Section>
  );
}
