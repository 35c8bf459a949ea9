/** Ends the engine's process, and with it the transaction that it has open. */
export function fail(error: unknown): never {
  console.error(error instanceof Error ? error.message : String(error));
  process.exit(1);
}
