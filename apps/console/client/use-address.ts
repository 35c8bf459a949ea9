import { useSearchParams } from 'next/navigation';
import { useEffect } from 'react';

interface Address {
  /** Empty if it is not there. */
  get(name: string): string;
  /** An empty value removes its parameter. Those that are not named stay. */
  set(changes: Record<string, string>): void;
}

// When Next shows one change it writes that address again, even over a later one. So a change is
// kept here until it has been shown.
const unshown = new Map<string, string>();
let unshownPath = '';

/** State that lives in the address, so that Back, a reload and a link keep it. */
export function useAddress(): Address {
  const query = useSearchParams();
  useEffect(() => {
    for (const [name, value] of unshown)
      if ((query.get(name) ?? '') === value) unshown.delete(name);
  });
  return {
    get: (name) => query.get(name)?.replaceAll('\0', '').trim() ?? '',
    set(changes) {
      const address = new URL(location.href);
      if (address.pathname !== unshownPath) unshown.clear();
      unshownPath = address.pathname;
      for (const [name, value] of Object.entries(changes)) unshown.set(name, value);
      for (const [name, value] of unshown) {
        if (value) address.searchParams.set(name, value);
        else address.searchParams.delete(name);
      }
      history.replaceState(null, '', address);
    },
  };
}
