import type { Definition } from '@countersign/workflows/protocol/definitions';
import type {
  CaseResult,
  ChangedVerdict,
  PolicyReport,
} from '@countersign/workflows/protocol/policy-views';
import type { Verdict } from '@countersign/workflows/protocol/verdict';
import { describeVerdict, remarkOn } from '@countersign/workflows/rules/verdict';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { Button } from '../../ui/button';
import { Fact, Facts } from '../../ui/facts';
import { Nothing } from '../../ui/nothing';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Segments } from '../../ui/segments';
import { Ago } from '../../ui/time';
import { Badge } from '../../ui/tone';

const FIRST_CHANGES = 5;

const depths = [
  { id: '200', label: 'Last 200' },
  { id: '1000', label: 'Last 1,000' },
] as const;

const fates: Record<Verdict['effect'], string> = {
  allow: 'let through',
  ask: 'put to people',
  deny: 'stopped',
};

/** What `policy test` says of the draft. */
export function Trial({ definitions }: { definitions: Definition[] }): ReactNode {
  const policies = definitions.filter((definition) => definition.kind === 'policy');
  const [depth, setDepth] = useState<(typeof depths)[number]['id']>('200');
  const test = useMutation(useApi().policy.test.mutationOptions());
  const { data, error, refetch, isPlaceholderData } = useQuery({
    queryKey: ['policy trial', policies, depth],
    queryFn: () => test.mutateAsync({ policies, limit: Number(depth) }),
    enabled: policies.length > 0,
    placeholderData: keepPreviousData,
    // It judges hundreds of requests, so it follows the draft and not every Goal's progress.
    meta: { immutable: true },
  });
  if (policies.length === 0) return null;
  if (!data) return <Pending what="the results" error={error} retry={refetch} />;

  const { cases, examined } = data;
  const passed = cases.filter((result) => result.passed).length;
  const deeper = examined >= 200 && (
    <Segments label="How many past requests" options={depths} value={depth} onChange={setDepth} />
  );
  return (
    <div aria-busy={isPlaceholderData} className="space-y-6 pt-3">
      <Section title="What this would have changed" aside={isPlaceholderData ? 'Testing…' : deeper}>
        <Past {...data} />
      </Section>
      <Section title="Cases" aside={cases.length > 0 && `${passed} of ${cases.length} passed`}>
        <List empty="This policy has no cases. Add some under tests.">
          {cases.map((result) => (
            <Case key={`${result.policy} ${result.name}`} result={result} />
          ))}
        </List>
      </Section>
    </div>
  );
}

function describeShift({ before, after }: ChangedVerdict): string {
  if (before.effect === after.effect) return 'with other approvers or timing';
  return `${fates[after.effect]}, and not ${fates[before.effect]}`;
}

function Past({ examined, changed }: PolicyReport): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (examined === 0) return <Nothing>There are no past requests yet.</Nothing>;
  if (changed.length === 0) {
    return (
      <Nothing>Of {plural(examined, 'past request')}, none would have gone another way.</Nothing>
    );
  }
  const shifts = changed.map(describeShift);
  const shown = showsAll ? changed : changed.slice(0, FIRST_CHANGES);
  return (
    <>
      <Notice tone="waiting" role="status">
        <p className="font-medium">
          {changed.length} of {plural(examined, 'past request')} would have gone another way.
        </p>
        {[...new Set(shifts)].map((shift) => (
          <p key={shift}>
            {shifts.filter((each) => each === shift).length} {shift}.
          </p>
        ))}
      </Notice>
      <ul className="panel wrap-anywhere divide-y text-sm">
        {shown.map((change) => (
          <Change key={change.id} change={change} />
        ))}
      </ul>
      {shown.length < changed.length && (
        <Button size="small" onClick={() => setShowsAll(true)}>
          Show all {changed.length}
        </Button>
      )}
    </>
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
        {/* In a tab of its own, to be read beside the draft. */}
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
