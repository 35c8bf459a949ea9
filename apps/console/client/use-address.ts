import { useSearchParams } from 'next/navigation';

interface Address {
  /** Empty if it is not there. */
  get(name: string): string;
  /** An empty value removes its parameter. Those that are not named stay. */
  set(changes: Record<string, string>): void;
}

/** State that lives in the address, so that Back, a reload and a link keep it. */
export function useAddress(): Address {
  const query = useSearchParams();
  return {
    get: (name) => query.get(name)?.replaceAll('\0', '').trim() ?? '',
    set(changes) {
      const address = new URL(location.href);
      for (const [name, value] of Object.entries(changes)) {
        if (value) address.searchParams.set(name, value);
        else address.searchParams.delete(name);
      }
      history.replaceState(null, '', address);
    },
  };
}
