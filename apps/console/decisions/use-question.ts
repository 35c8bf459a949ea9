import { DecisionFilter } from '@countersign/workflows/protocol/decision-views';
import { useAddress } from '../client/use-address';
import { type Days, momentsOf } from './periods';

const LAST_PAGE = 100_000;
const names = ['from', 'to', 'person', 'project', 'kind', 'status', 'by'] as const;

export interface Question {
  days: Days;
  filter: DecisionFilter;
  page: number;
  isNarrowed: boolean;
  /** Goes back to the first page, unless it names another. */
  ask(changes: Partial<Record<(typeof names)[number] | 'page', string>>): void;
  clear(): void;
}

/** What the reader asks about. A value that makes no sense is left out, and its field shows that. */
export function useQuestion(): Question {
  const { get, set } = useAddress();
  const { person, project, kind, status, by } = DecisionFilter.shape;
  const days = { from: get('from'), to: get('to') };
  const ask: Question['ask'] = (changes) => set({ page: '', ...changes });
  return {
    days,
    filter: {
      ...momentsOf(days),
      person: person.safeParse(get('person')).data,
      project: project.safeParse(get('project')).data,
      kind: kind.safeParse(get('kind')).data,
      status: status.safeParse(get('status')).data,
      by: by.safeParse(get('by')).data,
    },
    page: Math.min(Math.max(Number.parseInt(get('page'), 10) || 1, 1), LAST_PAGE),
    isNarrowed: names.some(get),
    ask,
    clear: () => ask(Object.fromEntries(names.map((name) => [name, '']))),
  };
}
