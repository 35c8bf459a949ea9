import { limits } from '@countersign/workflows/protocol/limits';
import { type ParseError, parse, visit } from 'jsonc-parser';

export interface Found {
  value: Record<string, unknown>;
  start: number;
  /** Just past its closing brace. */
  end: number;
}

const mostCandidates = 1000;
const mostKeys = 1000;
const stretchCharacters = 256;
const mostDepth = 64;
/** What comes just before an object that is part of a larger one. */
const insideAnother = /(":\s*\[?|\}\s*,)\s*$/;

/** The outermost JSON objects in a text, last first. Comments and trailing commas are let pass. */
export function* jsonObjects(text: string): Generator<Found> {
  // Each brace that closes nothing costs a walk to the start.
  let stepsLeft = 2 * text.length + 1_000_000;
  let close = text.lastIndexOf('}');
  for (let tries = 0; tries < mostCandidates && close > 0 && stepsLeft > 0; tries++) {
    const { at: start, keys } = openingBrace(text, close);
    stepsLeft -= close - start;
    const value = keys && objectIn(text.slice(start, close + 1), keys);
    if (value && !insideAnother.test(text.slice(Math.max(0, start - 100), start))) {
      yield { value, start, end: close + 1 };
    }
    close = text.lastIndexOf('}', (value ? start : close) - 1);
  }
}

/** The first key that one object has twice, however it is spelled. */
export function repeatedKey(json: string): string | null {
  const open: Set<string>[] = [];
  let repeated: string | null = null;
  visit(json, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key) {
      if (open.at(-1)?.has(plainKey(key))) repeated ??= key;
      open.at(-1)?.add(plainKey(key));
    },
  });
  return repeated;
}

/** The same for `dependsOn`, `depends_on` and `Depends on`. */
export function plainKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '');
}

/**
 * Reads backwards, since what comes before the object may be anything. `keys` are the object's own,
 * or `null` if the brace closes none.
 */
function openingBrace(text: string, close: number): { at: number; keys: string[] | null } {
  const keys: string[] = [];
  let depth = 0;
  for (let at = close; at >= 0; at--) {
    const character = text[at];
    if (character === '"' && !isEscaped(text, at)) {
      const end = at;
      at = stringStart(text, end);
      if (text[at] !== '"') return { at, keys: null };
      const isKey = depth === 1 && /^\s*:/.test(text.slice(end + 1, end + 100));
      if (isKey && keys.length < mostKeys) keys.push(text.slice(at + 1, end));
    } else if (character === '}' || character === ']') {
      if (++depth > mostDepth) return { at, keys: null };
    } else if ((character === '{' || character === '[') && --depth === 0) {
      return { at, keys: character === '{' ? keys : null };
    }
  }
  return { at: 0, keys: null };
}

/** The quote that opens a string or, if none does, the line break before it or -1. */
function stringStart(text: string, end: number): number {
  // In stretches, so that a long string is searched natively and a short one costs little.
  for (let to = end; to > 0; ) {
    const from = Math.max(0, to - stretchCharacters);
    const stretch = text.slice(from, to);
    const found = Math.max(stretch.lastIndexOf('"'), stretch.lastIndexOf('\n'));
    to = from + Math.max(0, found);
    if (found >= 0 && (text[to] === '\n' || !isEscaped(text, to))) return to;
  }
  return -1;
}

function isEscaped(text: string, at: number): boolean {
  let backslashes = 0;
  while (text[at - backslashes - 1] === '\\') backslashes++;
  return backslashes % 2 === 1;
}

/** Of one that is too large for an answer, the keys alone, which tell if it was meant as one. */
function objectIn(json: string, keys: string[]): Found['value'] | null {
  // Its values could fill the memory.
  if (json.length > limits.answerBytes) return Object.fromEntries(keys.map((key) => [key, null]));
  const errors: ParseError[] = [];
  const value: Found['value'] = parse(json, errors, { allowTrailingComma: true });
  return errors.length === 0 ? value : null;
}
