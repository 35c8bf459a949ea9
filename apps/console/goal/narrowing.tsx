import { Outcome } from '@countersign/workflows/protocol/goal';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { GoalFilter, GoalSummary } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { useQueries, useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { LONGEST_SEARCH } from '../client/use-list-state';
import { Button } from '../ui/button';
import { outcomeStates } from '../ui/states';

const names = ['outcome', 'project', 'agent', 'requester'] as const;
type Name = (typeof names)[number];
type Narrowing = Pick<GoalFilter, Name>;
type Option = [value: string, label: string];

/** The list's filters beside its status. They live in the address. */
export function useNarrowing(): Narrowing {
  const address = useSearchParams();
  const text = (name: Name): string | undefined =>
    address.get(name)?.slice(0, LONGEST_SEARCH) || undefined;
  const outcome = Outcome.safeParse(text('outcome')).data;
  return { outcome, project: text('project'), agent: text('agent'), requester: text('requester') };
}

export function isNarrowed(narrowing: Narrowing): boolean {
  return names.some((name) => narrowing[name] !== undefined);
}

function narrow(change: Partial<Record<Name, string>>): void {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries({ ...change, page: '' })) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, '', address);
}

export function ClearNarrowing({ variant }: { variant: 'plain' | 'quiet' }): ReactNode {
  return (
    <Button
      variant={variant}
      onClick={() => narrow({ outcome: '', project: '', agent: '', requester: '' })}
    >
      Clear the filters
    </Button>
  );
}

function Filter({
  name,
  value = '',
  options,
}: {
  name: Name;
  value: string | undefined;
  options: Option[];
}): ReactNode {
  const all = new Map([...(value ? [[value, value] as const] : []), ...options]);
  return (
    <select
      aria-label={`Filter by ${name}`}
      value={value}
      onChange={(event) => narrow({ [name]: event.target.value })}
      className={`field h-8 py-0 sm:w-40 sm:text-sm ${value ? 'border-accent bg-accent-wash' : 'text-muted'}`}
    >
      <option value="">Any {name}</option>
      {[...all].map(([id, label]) => (
        <option key={id} value={id}>
          {visibleLine(label, 60)}
        </option>
      ))}
    </select>
  );
}

/** Not everyone may list people, so the requesters on offer are the viewer and those of `goals`. */
export function NarrowingBar({ goals }: { goals: GoalSummary[] }): ReactNode {
  const api = useApi();
  const narrowing = useNarrowing();
  const once = { meta: { immutable: true } };
  const { data: me } = useQuery(api.auth.me.queryOptions());
  const { data: listed } = useQuery(api.project.list.queryOptions(undefined, once));
  const projects = listed?.map(({ name }) => name) ?? [];
  const inView = projects.filter((name) =>
    narrowing.project
      ? name === narrowing.project
      : name === DEFAULT_PROJECT || goals.some(({ project }) => project === name),
  );
  const agents = useQueries({
    queries: inView.map((project) => api.fit.agents.queryOptions({ project }, once)),
  }).flatMap(({ data }) => data ?? []);
  const options: Record<Name, Option[]> = {
    outcome: Outcome.options.map((outcome) => [outcome, outcomeStates[outcome].label]),
    project: projects.map((name) => [name, name]),
    agent: agents.map(({ name }) => [name, name]),
    requester: [...(me ? [me.person] : []), ...goals.map(({ requester }) => requester)].map(
      ({ email, name }) => [email, email === me?.person.email ? 'Me' : name],
    ),
  };
  const shown = names.filter(
    (name) => name !== 'project' || projects.length > 1 || narrowing.project,
  );
  return (
    <div className="mb-3 grid grid-cols-2 gap-2 sm:flex sm:flex-wrap">
      {shown.map((name) => (
        <Filter key={name} name={name} value={narrowing[name]} options={options[name]} />
      ))}
      {isNarrowed(narrowing) && goals.length > 0 && <ClearNarrowing variant="quiet" />}
    </div>
  );
}
