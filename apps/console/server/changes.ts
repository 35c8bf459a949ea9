import { listen } from '@countersign/prisma/listen';

/** Stands for a Goal's id when notices may have been missed. */
export const EVERYTHING = '*';

export interface Changes {
  /** Calls back with the id of each Goal that changes. Answers how to stop. */
  subscribe(onChange: (goalId: string) => void): () => void;
}

export function followChanges(databaseUrl: string): Changes {
  const subscribers = new Set<(goalId: string) => void>();
  const announce = (goalId: string): void => {
    for (const subscriber of subscribers) subscriber(goalId);
  };
  const listener = { onNotice: announce, onConnect: () => announce(EVERYTHING) };
  void listen(databaseUrl, 'goal', listener, new AbortController().signal);
  return {
    subscribe(onChange) {
      subscribers.add(onChange);
      return () => subscribers.delete(onChange);
    },
  };
}
