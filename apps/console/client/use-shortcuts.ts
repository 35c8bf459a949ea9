import { useEffect, useEffectEvent } from 'react';

const TAKES_KEYS = 'input, textarea, select, [role=menu], [role=dialog], [role=alertdialog]';
const TAKES_ENTER = 'a, button, summary';

/** A single key gives way to typing, to menus and dialogs, and to the browser's own shortcuts. */
export function isShortcut(event: KeyboardEvent): boolean {
  if (event.metaKey || event.ctrlKey || event.altKey || event.defaultPrevented) return false;
  const target = event.target instanceof Element ? event.target : null;
  if (target?.closest(TAKES_KEYS)) return false;
  return event.key !== 'Enter' || !target?.closest(TAKES_ENTER);
}

export function useShortcuts(actions: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent): void => {
    const action = actions[event.key];
    if (!action || !isShortcut(event)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
