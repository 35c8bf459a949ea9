import { useEffect, useState } from 'react';

/** Longer than the gap in a double click, and too short to read a gate in. */
const GLANCE_MS = 500;

/**
 * Whether the component has been on the screen for a moment. A press that comes sooner was meant
 * for the page before. Time in a tab that is in the background does not count.
 */
export function useSeen(): boolean {
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function watch(): void {
      clearTimeout(timer);
      if (!document.hidden) timer = setTimeout(() => setSeen(true), GLANCE_MS);
    }
    watch();
    document.addEventListener('visibilitychange', watch);
    return () => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', watch);
    };
  }, []);
  return seen;
}
