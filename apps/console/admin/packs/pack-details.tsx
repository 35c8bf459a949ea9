import type { PackView } from '@countersign/workflows/protocol/pack';
import { plural } from '@countersign/workflows/rules/wording';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { catalogAddress } from '../../catalog/addresses';
import { Sentences } from '../../catalog/sentences';
import { useApi } from '../../client/api';
import { Button } from '../../ui/button';
import { Disclosure } from '../../ui/disclosure';
import { Fact, Facts } from '../../ui/facts';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Ago } from '../../ui/time';
import { Code, Paragraph, ShortDigest } from '../../ui/untrusted';

const TOOLS_A_PAGE = 40;

const sources: Record<PackView['source'], string> = {
  'built-in': 'It ships with Countersign',
  command: 'An MCP server that the worker starts',
  url: 'An MCP server at an address',
};

export function PackFacts({ view }: { view: PackView }): ReactNode {
  const { name, description, source, major, digest, signedBy, appliedAt, warnings, changes } = view;
  return (
    <Section title={name}>
      {description && <Paragraph className="wrap-anywhere text-sm">{description}</Paragraph>}
      <Facts>
        <Fact label="Source">{sources[source]}</Fact>
        <Fact label="Version">
          {major}
          {digest && (
            <>
              , with the digest <ShortDigest>{digest}</ShortDigest>
            </>
          )}
        </Fact>
        {signedBy && (
          <Fact label="Signed">
            With the key <ShortDigest>{signedBy}</ShortDigest>. A worker verifies that before each
            use
          </Fact>
        )}
        {appliedAt && (
          <Fact label="Applied">
            <Ago at={appliedAt} />
          </Fact>
        )}
      </Facts>
      {warnings.length > 0 && (
        <Disclosure label={`${plural(warnings.length, 'warning')} from its lint`}>
          <Sentences>{warnings}</Sentences>
        </Disclosure>
      )}
      {changes.length > 0 && (
        <Disclosure label="What the last apply changed">
          <Sentences>{changes}</Sentences>
        </Disclosure>
      )}
    </Section>
  );
}

export function PackTools({ project, view }: { project: string; view: PackView }): ReactNode {
  const [offset, setOffset] = useState(0);
  const { data, error, refetch } = useQuery(
    useApi().catalog.list.queryOptions(
      { project, pack: view.name, offset, limit: TOOLS_A_PAGE },
      { placeholderData: keepPreviousData },
    ),
  );
  const end = offset + TOOLS_A_PAGE;
  const turning = view.capabilities > TOOLS_A_PAGE && (
    <>
      {offset + 1}–{Math.min(end, view.capabilities)} of {view.capabilities}
      <Button size="small" disabled={offset === 0} onClick={() => setOffset(offset - TOOLS_A_PAGE)}>
        Previous
      </Button>
      <Button size="small" disabled={end >= view.capabilities} onClick={() => setOffset(end)}>
        Next
      </Button>
    </>
  );
  return (
    <Section title="Capabilities" aside={turning}>
      {!data && <Pending what="its capabilities" error={error} retry={refetch} />}
      {data?.length === 0 && <p className="text-muted text-sm">None is in the catalog.</p>}
      <ul className="wrap-anywhere grid grid-cols-1 gap-x-6 gap-y-1 text-sm sm:grid-cols-2">
        {data?.map(({ id, readOnly }) => (
          <li key={id}>
            <Link href={catalogAddress(project, id)} prefetch={false} className="link">
              <Code>{id}</Code>
            </Link>{' '}
            <span className="text-muted text-xs">{readOnly ? 'reads' : 'writes'}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
