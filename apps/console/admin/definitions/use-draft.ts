import { useState } from 'react';
import { z } from 'zod';
import { recall, remember } from '../../client/storage';

/** `base` is the text that the editing began from. */
const Kept = z.object({ base: z.string(), text: z.string() });

export interface Draft {
  text: string;
  /** It holds typing that has not been applied. */
  isDirty: boolean;
  /** That typing is from an earlier visit. */
  isRestored: boolean;
  /** What is in force has changed since that typing began. */
  isStale: boolean;
  type(text: string): void;
  /** The text has been applied. It stays on the screen until `initial` changes. */
  settle(text: string): void;
  discard(): void;
}

type State = z.infer<typeof Kept> & { from: 'storage' | 'keyboard' | 'applied' };

function restore(key: string): State | null {
  try {
    return { ...Kept.parse(JSON.parse(recall(key) ?? '')), from: 'storage' };
  } catch {
    return null;
  }
}

/** An editor's text. It follows `initial` until someone types, and then outlives the page. */
export function useDraft(name: string, initial: string): Draft {
  const key = `draft.${name}`;
  const [state, setState] = useState(() => restore(key));
  const pending = state && state.from !== 'applied' && state.text !== initial ? state : null;
  return {
    text: pending?.text ?? (state?.base === initial ? state.text : initial),
    isDirty: pending !== null,
    isRestored: pending?.from === 'storage',
    isStale: pending !== null && pending.base !== initial,
    type(text) {
      const kept = { base: pending?.base ?? initial, text };
      remember(key, text === initial ? '' : JSON.stringify(kept));
      setState({ ...kept, from: state?.from === 'storage' ? 'storage' : 'keyboard' });
    },
    settle(text) {
      // What was typed while the service answered is still a draft.
      if (restore(key)?.text === text) remember(key, '');
      setState((now) => (now?.text === text ? { ...now, from: 'applied' } : now));
    },
    discard() {
      remember(key, '');
      setState(null);
    },
  };
}
