import type { LineComment } from '@countersign/workflows/protocol/line-comment';
import { useCallback, useSyncExternalStore } from 'react';
import { recall, remember } from '../client/storage';

const none: LineComment[] = [];
/** By gate. It also holds the drafts of a browser that refuses storage, until the page is left. */
const known = new Map<string, LineComment[]>();
const listeners = new Set<() => void>();

function isLineComment(value: unknown): value is LineComment {
  if (typeof value !== 'object' || value === null) return false;
  return ['path', 'side', 'line', 'quote', 'text'].every((field) => field in value);
}

function load(gateId: string): LineComment[] {
  try {
    const stored: unknown = JSON.parse(recall(`lines.${gateId}`) ?? '[]');
    return Array.isArray(stored) ? stored.filter(isLineComment) : none;
  } catch {
    return none;
  }
}

function draftsAt(gateId: string): LineComment[] {
  const drafts = known.get(gateId) ?? load(gateId);
  known.set(gateId, drafts);
  return drafts;
}

function keep(gateId: string, drafts: LineComment[]): void {
  known.set(gateId, drafts);
  remember(`lines.${gateId}`, drafts.length > 0 ? JSON.stringify(drafts) : '');
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

// Another tab may be writing on the same gate.
globalThis.addEventListener?.('storage', () => {
  known.clear();
  for (const listener of listeners) listener();
});

export function keyOf({ path, side, line }: Pick<LineComment, 'path' | 'side' | 'line'>): string {
  return `${side} ${line} ${path}`;
}

interface LineComments {
  drafts: LineComment[];
  /** Replaces the draft on that line. Blank text removes it. */
  write(draft: LineComment): void;
  clear(): void;
}

/** The viewer's unsent comments on a gate's diff, kept in the browser as they are typed. */
export function useLineComments(gateId: string): LineComments {
  const drafts = useSyncExternalStore(
    subscribe,
    () => draftsAt(gateId),
    () => none,
  );
  const write = useCallback(
    (draft: LineComment): void => {
      const others = draftsAt(gateId).filter((other) => keyOf(other) !== keyOf(draft));
      const all = draft.text.trim() === '' ? others : [...others, draft];
      keep(
        gateId,
        all.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line),
      );
    },
    [gateId],
  );
  return { drafts, write, clear: () => keep(gateId, none) };
}
