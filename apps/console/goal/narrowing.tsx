import { Outcome } from '@countersign/workflows/protocol/goal';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { GoalFilter, GoalSummary } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { useQueries, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { useAddress } from '../client/use-address';
import { LONGEST_SEARCH } from '../client/use-list-state';
import { Button } from '../ui/button';
import { Picker } from '../ui/picker';
import { outcomeStates } from '../ui/states';

const names = ['outcome', 'project', 'agent', 'requester'] as const;
type Name = (typeof names)[number];
type Narrowing = Pick<GoalFilter, Name>;
type Option = [value: string, label: string];

/** The list's filters beside its status. They live in the address. */
export function useNarrowing(): Narrowing {
  const address = useAddress();
  const text = (name: Name): string | undefined =>
    address.get(name).slice(0, LONGEST_SEARCH) || undefined;
  const outcome = Outcome.safeParse(text('outcome')).data;
  return { outcome, project: text('project'), agent: text('agent'), requester: text('requester') };
}

export function isNarrowed(narrowing: Narrowing): boolean {
  return names.some((name) => narrowing[name] !== undefined);
}

export function ClearNarrowing({ variant }: { variant: 'plain' | 'quiet' }): ReactNode {
  const address = useAddress();
  return (
    <Button
      variant={variant}
      onClick={() => address.set({ page: '', outcome: '', project: '', agent: '', requester: '' })}
    >
      Clear the filters
    </Button>
  );
}

/** Not everyone may list people, so the requesters on offer are the viewer and those of `goals`. */
export function NarrowingBar({ goals }: { goals: GoalSummary[] }): ReactNode {
  const api = useApi();
  const address = useAddress();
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
    <>
      {shown.map((name) => (
        <Picker
          key={name}
          label={`Filter by ${name}`}
          every={`Any ${name}`}
          value={narrowing[name] ?? ''}
          options={[...new Map(options[name])].map(([id, label]) => ({
            id,
            label: visibleLine(label, 60),
          }))}
          onChange={(id) => address.set({ [name]: id, page: '' })}
        />
      ))}
      {isNarrowed(narrowing) && goals.length > 0 && <ClearNarrowing variant="quiet" />}
    </>
  );
}
