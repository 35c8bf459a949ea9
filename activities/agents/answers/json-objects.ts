import { type ParseError, parse, visit } from 'jsonc-parser';

export interface Found {
  value: Record<string, unknown>;
  start: number;
  /** Just past its closing brace. */
  end: number;
}

const mostCandidates = 1000;
const mostDepth = 64;
/** What comes just before an object that is part of a larger one. */
const insideAnother = /(":\s*\[?|\}\s*,)\s*$/;

/** The outermost JSON objects in a text, last first. Comments and trailing commas are let pass. */
export function* jsonObjects(text: string): Generator<Found> {
  // Each brace that closes nothing costs a walk to the start.
  let stepsLeft = 2 * text.length + 1_000_000;
  let close = text.lastIndexOf('}');
  for (let tries = 0; tries < mostCandidates && close > 0 && stepsLeft > 0; tries++) {
    const { at: start, found } = openingBrace(text, close);
    stepsLeft -= close - start;
    const value = found ? parsed(text.slice(start, close + 1)) : null;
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

/** Reads backwards, since what comes before the object may be anything. */
function openingBrace(text: string, close: number): { at: number; found: boolean } {
  let depth = 0;
  let inString = false;
  for (let at = close; at >= 0; at--) {
    const character = text[at];
    if (character === '"' && !isEscaped(text, at)) inString = !inString;
    else if (inString) {
      if (character === '\n') return { at, found: false };
    } else if (character === '}' || character === ']') {
      if (++depth > mostDepth) return { at, found: false };
    } else if ((character === '{' || character === '[') && --depth === 0) {
      return { at, found: character === '{' };
    }
  }
  return { at: 0, found: false };
}

function isEscaped(text: string, at: number): boolean {
  let backslashes = 0;
  while (text[at - backslashes - 1] === '\\') backslashes++;
  return backslashes % 2 === 1;
}

function parsed(json: string): Found['value'] | null {
  const errors: ParseError[] = [];
  const value: Found['value'] = parse(json, errors, { allowTrailingComma: true });
  return errors.length === 0 ? value : null;
}
