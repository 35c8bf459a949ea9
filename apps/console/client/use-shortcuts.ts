import { useEffect, useEffectEvent } from 'react';

const TAKES_KEYS = 'input, textarea, select, [role=menu], [role=alertdialog]';
const TAKES_ENTER = 'a, button, summary';

/** Single-key shortcuts that give way to typing, to menus and to the browser's own. */
export function useShortcuts(actions: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent): void => {
    if (event.metaKey || event.ctrlKey || event.altKey || event.defaultPrevented) return;
    const target = event.target instanceof Element ? event.target : null;
    if (target?.closest(TAKES_KEYS)) return;
    if (event.key === 'Enter' && target?.closest(TAKES_ENTER)) return;
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
