export type Cache<T> = (key: string[], make: () => Promise<T>) => Promise<T>;

/** Keeps the most recently used values. A failure is not kept. */
export function boundedCache<T>(capacity: number): Cache<T> {
  const values = new Map<string, Promise<T>>();
  return (parts, make) => {
    const key = JSON.stringify(parts);
    const value = values.get(key) ?? make();
    values.delete(key);
    values.set(key, value);
    for (const oldest of values.keys()) {
      if (values.size <= capacity) break;
      values.delete(oldest);
    }
    value.catch(() => values.delete(key));
    return value;
  };
}
