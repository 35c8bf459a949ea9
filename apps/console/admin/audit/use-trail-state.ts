import type { AuditFilter } from '@countersign/workflows/protocol/audit';
import { useSearchParams } from 'next/navigation';
import { momentsOf } from '../../decisions/periods';

export const fields = [
  { name: 'actor', label: 'Who', type: 'text', placeholder: 'An email address' },
  { name: 'type', label: 'Type', type: 'text', placeholder: 'gate, user.added' },
  { name: 'project', label: 'Project', type: 'text', placeholder: 'Any' },
  { name: 'from', label: 'From', type: 'date', placeholder: undefined },
  { name: 'to', label: 'To', type: 'date', placeholder: undefined },
] as const;

export interface TrailState {
  /** What each field holds, by name. */
  values: Record<string, string>;
  filter: AuditFilter;
  before: number | undefined;
  go(values: Record<string, string>, before?: number): void;
}

/** The trail's filters and page. They live in the address, so Back and links keep them. */
export function useTrailState(): TrailState {
  const query = useSearchParams();
  const values = Object.fromEntries(
    fields.map(({ name }) => [name, query.get(name)?.trim() ?? '']),
  );
  return {
    values,
    filter: {
      actor: values.actor || undefined,
      type: values.type || undefined,
      project: values.project || undefined,
      ...momentsOf({ from: values.from ?? '', to: values.to ?? '' }),
    },
    before: Number.parseInt(query.get('before') ?? '', 10) || undefined,
    go(next, before) {
      const address = new URL(location.pathname, location.origin);
      for (const [name, value] of Object.entries({ ...next, before })) {
        if (value) address.searchParams.set(name, String(value));
      }
      history.pushState(null, '', address);
    },
  };
}
