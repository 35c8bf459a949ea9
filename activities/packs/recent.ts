/** Keeps the last few values that were asked for. A failure is not kept. */
export function keepRecent<T>(most: number): (key: string, make: () => Promise<T>) => Promise<T> {
  const kept = new Map<string, Promise<T>>();
  return async (key, make) => {
    // Someone else's failure, as of their transaction, is not this caller's.
    const value = kept.get(key)?.catch(make) ?? make();
    kept.delete(key);
    kept.set(key, value);
    for (const oldest of [...kept.keys()].slice(0, -most)) kept.delete(oldest);
    return value;
  };
}
