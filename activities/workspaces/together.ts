/**
 * As `Promise.all`, but a failure waits for the rest, so that nothing writes to a removed folder.
 * Of several failures, the first in the list is thrown.
 */
export async function together<const All extends unknown[]>(
  all: All,
): Promise<{ [Index in keyof All]: Awaited<All[Index]> }> {
  await Promise.allSettled(all);
  return Promise.all(all);
}
