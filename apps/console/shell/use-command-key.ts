import { useSyncExternalStore } from 'react';

const neverChanges = () => (): void => undefined;

/** What this keyboard calls the key that commands are held with. */
export function useCommandKey(): string {
  return useSyncExternalStore(
    neverChanges,
    () => (/Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl'),
    () => 'Ctrl',
  );
}
