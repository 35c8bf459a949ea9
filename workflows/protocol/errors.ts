export type ErrorCode =
  /** A bad file or argument. */
  | 'invalid'
  | 'unauthenticated'
  | 'forbidden'
  | 'not_found'
  /** Things have moved on since the caller looked: an old digest, a decided gate. */
  | 'conflict'
  /** Well-formed, but it cannot be done: an unknown agent, a missing key or repository. */
  | 'refused'
  | 'too_large'
  /** Too many tries in too short a time. */
  | 'too_many'
  /** Something that we need is down or missing, and trying again may help. */
  | 'unavailable';

/** An expected failure. Its message says what happened, to what, and what to do next. */
export class CountersignError extends Error {
  override readonly name = 'CountersignError';
  /** The document's field that is at fault, such as `workspace.ref`, for a form to point at. */
  readonly field: string | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions & { field?: string },
  ) {
    super(message, options);
    this.field = options?.field;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
