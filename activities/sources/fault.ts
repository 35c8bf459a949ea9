import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import type { Collected, Rejection, Shortcoming } from '@countersign/workflows/protocol/record';
import type { Source } from '@countersign/workflows/protocol/source';

/** What some bytes held. */
export type Rows = Pick<Collected, 'rows' | 'unreadable' | 'shortcoming' | 'table'>;

/** Bytes alone do not bound the memory that very short rows take. */
export const MOST_ROWS = 1_000_000;
export const DEFAULT_TIMEOUT = '30s';
const EXCERPT_CHARACTERS = 200;

/** A source's own failing, which ends its collection and becomes its shortcoming. */
export class SourceFault extends Error {
  constructor(
    readonly code: Shortcoming['code'],
    text: string,
  ) {
    super(text);
  }

  get shortcoming(): Shortcoming {
    return { code: this.code, text: this.message };
  }
}

/** What a collection that threw has come to. `signal` is its time limit. */
export function shortcomingOf(error: unknown, source: Source, signal: AbortSignal): Shortcoming {
  if (!signal.aborted) {
    return error instanceof SourceFault
      ? error.shortcoming
      : { code: 'down', text: messageOf(error) };
  }
  const text = `It did not finish within ${source.timeout ?? DEFAULT_TIMEOUT}. See why it is slow, or raise \`timeout\`.`;
  return { code: 'timeout', text };
}

export function noRows(shortcoming: Shortcoming | null): Rows {
  return { rows: [], unreadable: [], shortcoming, table: false };
}

export function tooManyBytes(): SourceFault {
  return tooLarge(`${limits.sourceBytes / 1024 / 1024} MB`);
}

export function tooManyRows(): SourceFault {
  return tooLarge(`${MOST_ROWS.toLocaleString('en-US')} rows`);
}

function tooLarge(limit: string): SourceFault {
  const text = `It is larger than the limit of ${limit}. Filter it where it is made, or split it into several sources.`;
  return new SourceFault('too_large', text);
}

/** What is wrong with one row. */
export type Flaw = Pick<Rejection, 'code' | 'text'>;

export function rejectionOf(
  source: string,
  line: number,
  { code, text }: Flaw,
  row: string | JsonObject,
): Rejection {
  const whole = typeof row === 'string' ? row : JSON.stringify(row);
  return { source, line, code, text, excerpt: startOf(whole, EXCERPT_CHARACTERS) };
}

/** A value, as a message shows it. */
export function quoted(value: unknown): string {
  return `"${startOf(String(value), 60)}"`;
}

/** PostgreSQL takes neither a NUL nor half a character. */
function startOf(text: string, characters: number): string {
  return text.slice(0, characters).replaceAll('\0', '\uFFFD').toWellFormed();
}
