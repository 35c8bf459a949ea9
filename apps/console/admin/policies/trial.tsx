import type { Definition } from '@countersign/workflows/protocol/definitions';
import type { CaseResult, ChangedVerdict } from '@countersign/workflows/protocol/policy-views';
import { describeVerdict, remarkOn } from '@countersign/workflows/rules/verdict';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { Fact, Facts } from '../../ui/facts';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Ago } from '../../ui/time';
import { Badge } from '../../ui/tone';

/** What `policy test` says of the draft. */
export function Trial({ definitions }: { definitions: Definition[] }): ReactNode {
  const policies = definitions.filter((definition) => definition.kind === 'policy');
  const test = useMutation(useApi().policy.test.mutationOptions());
  const { data, error, refetch } = useQuery({
    queryKey: ['policy trial', policies],
    queryFn: () => test.mutateAsync({ policies }),
    enabled: policies.length > 0,
    placeholderData: keepPreviousData,
    // It judges hundreds of requests, so it follows the draft and not every Goal's progress.
    meta: { immutable: true },
  });
  if (policies.length === 0) return null;
  if (!data) return <Pending what="the results" error={error} retry={refetch} />;

  const { cases, examined, changed } = data;
  const passed = cases.filter((result) => result.passed).length;
  return (
    <div className="space-y-6 pt-3">
      <Section title="Cases" aside={cases.length > 0 && `${passed} of ${cases.length} passed`}>
        <List empty="This policy has no cases. Add some under tests.">
          {cases.map((result) => (
            <Case key={`${result.policy} ${result.name}`} result={result} />
          ))}
        </List>
      </Section>
      <Section
        title="What this would have changed"
        aside={examined > 0 && `${changed.length} of ${plural(examined, 'past request')}`}
      >
        <List
          empty={
            examined > 0 ? 'Each would have gone the same way.' : 'There are no past requests yet.'
          }
        >
          {changed.map((change) => (
            <Change key={change.id} change={change} />
          ))}
        </List>
      </Section>
    </div>
  );
}

function List({ empty, children }: { empty: string; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return <p className="text-muted text-sm">{empty}</p>;
  return <ul className="panel wrap-anywhere divide-y text-sm">{children}</ul>;
}

function Case({ result }: { result: CaseResult }): ReactNode {
  const { name, expect, rule, verdict, passed } = result;
  return (
    <li className="space-y-1.5 px-3 py-2.5">
      <p className="flex items-center justify-between gap-3 font-medium">
        {visibleLine(name, 200)}
        <Badge tone={passed ? 'good' : 'bad'} label={passed ? 'Passed' : 'Failed'} />
      </p>
      <Facts>
        {!passed && <Fact label="Expected">{rule ? `${expect}, by "${rule}"` : expect}</Fact>}
        <Fact label="Verdict">{visibleLine(describeVerdict(verdict), 1000)}</Fact>
      </Facts>
      {!passed && <p className="text-muted empty:hidden">{remarkOn(verdict)}</p>}
    </li>
  );
}

function Change({ change }: { change: ChangedVerdict }): ReactNode {
  const { url, gate, title, at, before, after } = change;
  return (
    <li className="space-y-1.5 px-3 py-2.5">
      <p className="flex flex-wrap justify-between gap-x-3">
        {/* In a tab of its own, or the draft would be lost. */}
        <a
          href={new URL(url).pathname}
          target="_blank"
          rel="noreferrer"
          className="link font-medium"
        >
          {visibleLine(title, 200)}
        </a>
        <span className="text-muted">
          {gate} · <Ago at={at} />
        </span>
      </p>
      <Facts>
        <Fact label="Was">{visibleLine(describeVerdict(before), 1000)}</Fact>
        <Fact label="Would be">{visibleLine(describeVerdict(after), 1000)}</Fact>
      </Facts>
    </li>
  );
}
