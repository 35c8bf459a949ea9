import { useRouter } from 'next/navigation';
import { useEffect, useEffectEvent, useRef } from 'react';
import { isShortcut, useShortcuts } from '../client/use-shortcuts';
import type { Overlay } from './overlays';
import { type Abilities, placesFor } from './places';

const SECOND_KEY_WITHIN_MS = 1500;

/** The keys that work on every page. */
export function useGlobalKeys(can: Abilities, open: (overlay: Overlay) => void): void {
  const router = useRouter();
  const goingUntil = useRef(0);
  useShortcuts({
    '?': () => open('shortcuts'),
    g: () => {
      goingUntil.current = performance.now() + SECOND_KEY_WITHIN_MS;
    },
    ...(can.operate && { n: () => router.push('/goals/new') }),
  });
  const onKeyDown = useEffectEvent((event: KeyboardEvent): void => {
    const going = performance.now() < goingUntil.current;
    goingUntil.current = 0;
    if (event.key === 'k' && (event.metaKey || event.ctrlKey)) {
      event.preventDefault();
      open('palette');
    } else if (going && isShortcut(event)) {
      // The page must not see the second key: at a gate, `a` leads to Approve.
      event.preventDefault();
      const place = placesFor(can).find(({ key }) => key === event.key);
      if (place) router.push(place.href);
    }
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    document.addEventListener('keydown', listener, { capture: true });
    return () => document.removeEventListener('keydown', listener, { capture: true });
  }, []);
}
