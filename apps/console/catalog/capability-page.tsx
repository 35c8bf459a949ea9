'use client';

import type { DraftStep } from '@countersign/workflows/protocol/capability';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { CapabilityView } from '@countersign/workflows/protocol/search';
import { conditionsOf, guaranteesOf } from '@countersign/workflows/rules/capability-words';
import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { Fact, Facts } from '../ui/facts';
import { Notice } from '../ui/notice';
import { Heading, Page, Section } from '../ui/page';
import { PendingPage } from '../ui/pending';
import { Code, Paragraph, Untrusted } from '../ui/untrusted';
import { catalogAddress } from './addresses';
import { FieldTable, Json } from './field-table';
import { Sentences } from './sentences';

const MOST_REQUESTS = 10;

export function CapabilityPage({ id }: { id: string }): ReactNode {
  const project = useSearchParams().get('project') ?? DEFAULT_PROJECT;
  const { data, error, refetch } = useQuery(useApi().catalog.show.queryOptions({ project, id }));
  if (!data) return <PendingPage what="the capability" error={error} retry={refetch} />;
  return (
    <Page title={id} className="space-y-5 pb-16">
      <div className="max-w-3xl space-y-2">
        <Link href={catalogAddress(project)} className="text-muted text-sm hover:text-ink">
          Catalog
        </Link>
        <Heading className="wrap-anywhere">
          <Code>{id}</Code>
        </Heading>
        <Paragraph className="wrap-anywhere">{data.profile.summary}</Paragraph>
      </div>
      {data.unmet && <Notice tone="waiting">No Goal can use it now. {data.unmet}</Notice>}
      {data.deprecated && (
        <Notice tone="plain">
          Deprecated: <Untrusted>{data.deprecated}</Untrusted>
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[minmax(0,1fr)_20rem] lg:gap-10">
        <Terms view={data} />
        <div className="space-y-6 lg:col-start-1 lg:row-start-1">
          <FieldTable title="Input" schema={data.input} />
          {data.macro && <Steps project={project} steps={data.macro} />}
          <FieldTable title="Output" schema={data.output} />
          {data.examples.length > 0 && (
            <Section title="Example inputs">
              {data.examples.map((example, place) => (
                <Json key={place} value={example} />
              ))}
            </Section>
          )}
          {data.profile.examples.length > 0 && (
            <Section title="Requests that it answers">
              <Sentences>{data.profile.examples.slice(0, MOST_REQUESTS)}</Sentences>
            </Section>
          )}
        </div>
      </div>
    </Page>
  );
}

function Terms({ view }: { view: CapabilityView }): ReactNode {
  const conditions = conditionsOf(view);
  const { category, tags } = view.profile;
  return (
    <div className="space-y-6 lg:col-start-2 lg:row-start-1">
      <Section title="What is enforced">
        <Sentences>{guaranteesOf(view)}</Sentences>
      </Section>
      {conditions.length > 0 && (
        <Section title="It needs">
          <Sentences>{conditions}</Sentences>
        </Section>
      )}
      <Facts className="wrap-anywhere">
        <Fact label="Version">{view.major}</Fact>
        <Fact label="Category">
          <Untrusted>{category}</Untrusted>
        </Fact>
        {tags.length > 0 && (
          <Fact label="Tags">
            <Untrusted>{tags.join(', ')}</Untrusted>
          </Fact>
        )}
      </Facts>
    </div>
  );
}

function Steps({ project, steps }: { project: string; steps: DraftStep[] }): ReactNode {
  return (
    <Section title="Steps">
      <ol className="wrap-anywhere list-decimal space-y-3 pl-5 text-sm marker:text-muted">
        {steps.map(({ id, capability, input }, place) => (
          <li key={place} className="space-y-1.5">
            <p>
              <Link href={catalogAddress(project, capability)} className="link">
                <Code>{capability}</Code>
              </Link>
              {id && (
                <span className="text-muted">
                  , known to later steps as <Code>{id}</Code>
                </span>
              )}
            </p>
            <Json value={input} />
          </li>
        ))}
      </ol>
    </Section>
  );
}
