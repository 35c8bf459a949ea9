/** An attempt that has been silent for this long is taken to be dead. */
export const LEASE_MS = 10_000;
