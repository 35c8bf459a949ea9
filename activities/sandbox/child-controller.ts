/**
 * A controller that also aborts when `parent` does, until `release`. `AbortSignal.any` would do,
 * but Node 20 can collect a signal in such a chain, and the abort is then lost.
 */
export function childController(parent: AbortSignal): AbortController & { release(): void } {
  const controller = new AbortController();
  const abort = (): void => controller.abort(parent.reason);
  if (parent.aborted) abort();
  else parent.addEventListener('abort', abort);
  return Object.assign(controller, { release: () => parent.removeEventListener('abort', abort) });
}
