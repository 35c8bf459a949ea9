import type { JsonObject } from '../protocol/capability';

export interface CitableRead {
  /** The handle that came with its result. */
  cite: string;
  input: JsonObject;
  /** Its output, as JSON. */
  text: string;
}

export type CitationVerdict<Read> =
  | { kind: 'matched'; read: Read; quoted: boolean }
  /** The source was read, and the quote is not in what came back. */
  | { kind: 'misquoted' }
  | { kind: 'unread' };

const sourceFields = ['url', 'uri', 'path', 'id'];

/**
 * A citation is `SOURCE` or `SOURCE "QUOTE"`, and nothing else: other words could ride on a match
 * that does not support them. The source is a read's handle, or exactly what it was asked to read.
 */
export function judgeCitation<Read extends CitableRead>(
  citation: string,
  reads: Read[],
): CitationVerdict<Read> {
  const whole = citation.trim();
  const quoting = whole.endsWith('"') ? /^(.*?\S) +"(.+)"$/s.exec(whole) : null;
  const [, source = whole, quote] = quoting ?? [];
  const named = reads.filter(
    ({ cite, input }) => cite === source || sourceFields.some((field) => input[field] === source),
  );
  const read = named.findLast(({ text }) => quote === undefined || holdsQuote(text, quote));
  if (read) return { kind: 'matched', read, quoted: quote !== undefined };
  return { kind: named.length > 0 ? 'misquoted' : 'unread' };
}

/** As the text of a string in the output, or as the JSON itself. */
function holdsQuote(json: string, quote: string): boolean {
  return json.includes(JSON.stringify(quote).slice(1, -1)) || json.includes(quote);
}
