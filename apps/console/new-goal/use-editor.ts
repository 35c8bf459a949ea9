import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { useApiClient } from '../client/api';
import { newKey } from '../client/new-key';
import { type Json, textIn, valueAt, withValue } from './document';
import { type Draft, keepDraft } from './draft';
import { type Examination, examinationOf } from './examination';

/** Longer than a click, so that no error moves a button from under the pointer. */
const SETTLE_MS = 250;

export interface Editor {
  draft: Draft;
  document: JsonObject;
  examination: UseQueryResult<Examination>;
  change(how: (draft: Draft) => Partial<Draft>): void;
  /** For typing. A half-typed address is not looked up, so the preflight waits for `settle`. */
  type(field: string, value: Json): void;
  /** For a choice, which is whole at once. */
  choose(fields: Record<string, Json>): void;
  /** Has the draft examined soon, if it has a title. */
  settle(): void;
  /** Has it examined now, and answers it. */
  insist(): Draft;
  /** What refuses a field or one within it. `owner` is the input's field, whose edit lifts that. */
  faults(field: string, owner?: string): string[];
}

function isWithin(inner: string | null, outer: string): boolean {
  return inner === outer || ['.', '['].some((mark) => inner?.startsWith(outer + mark));
}

function isBegun({ document, yaml }: Draft): boolean {
  return yaml !== null || textIn(document.title).trim() !== '';
}

export function useEditor(slot: string, first: Draft): Editor {
  const [draft, setDraft] = useState(first);
  const [settled, setSettled] = useState(isBegun(first) ? first : null);
  // An upload ends long after the render that began it.
  const latest = useRef(first);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const examination = useQuery({
    ...examinationOf(useApiClient(), settled ?? first),
    enabled: settled !== null,
    placeholderData: keepPreviousData,
  });

  function change(how: (draft: Draft) => Partial<Draft>): void {
    latest.current = { ...latest.current, ...how(latest.current), key: newKey() };
    setDraft(latest.current);
    keepDraft(slot, latest.current);
  }

  function type(field: string, value: Json): void {
    change(({ document }) => ({ document: withValue(document, field, value), yaml: null }));
  }

  function settle(): void {
    const now = latest.current;
    clearTimeout(timer.current);
    if (settled || isBegun(now)) timer.current = setTimeout(() => setSettled(now), SETTLE_MS);
  }

  function faults(field: string, owner = field): string[] {
    if (!examination.data) return [];
    const valueIn = ({ document }: Draft): string => JSON.stringify(valueAt(document, owner));
    if (valueIn(examination.data.draft) !== valueIn(draft)) return [];
    return examination.data.findings
      .filter((finding) => finding.status === 'refused' && isWithin(finding.field, field))
      .map(({ message }) => message);
  }

  return {
    draft,
    document: draft.document,
    examination,
    change,
    type,
    settle,
    faults,
    choose(fields) {
      for (const [field, value] of Object.entries(fields)) type(field, value);
      settle();
    },
    insist() {
      clearTimeout(timer.current);
      setSettled(latest.current);
      return latest.current;
    },
  };
}
