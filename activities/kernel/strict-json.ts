import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import { type Json, placeOf } from '@countersign/workflows/rules/references';
import { type JSONPath, printParseErrorCode, visit } from 'jsonc-parser';
import { type KernelRefusal, refusal } from './refusal';

/**
 * Decodes JSON that every reader would decode alike, so that none can differ on what was approved.
 * Throws a KernelRefusal otherwise.
 */
export function parseStrictJson(text: string): Json {
  const open: Set<string>[] = [];
  const enter = (): void => {
    if (open.push(new Set()) <= kernelLimits.jsonDepth) return;
    const message = `The JSON is nested more than ${kernelLimits.jsonDepth} levels deep.`;
    throw refusal('TOO_LARGE', 'arguments', message, 'Flatten it.');
  };
  const leave = (): void => void open.pop();
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, _offset, _length, _line, _column, path) {
        checkKey(key, open.at(-1), path);
        open.at(-1)?.add(key);
      },
      onLiteralValue: (value, offset, length, _line, _column, path) =>
        checkLiteral(value, text.slice(offset, offset + length), path),
      onError(code, offset) {
        const problem = `This is not JSON: ${printParseErrorCode(code)} at character ${offset}.`;
        throw invalid([], problem, 'Send one JSON value, with no comment or trailing comma.');
      },
    },
    { disallowComments: true, allowTrailingComma: false, allowEmptyContent: false },
  );
  try {
    return JSON.parse(text);
  } catch {
    throw invalid([], 'This is not JSON.', 'Remove any unusual white space between its values.');
  }
}

function checkKey(key: string, seen: Set<string> | undefined, path: () => JSONPath): void {
  if (!key.isWellFormed()) throw loneSurrogate(path());
  if (key === '__proto__') {
    throw invalid(path(), 'Some readers drop the key "__proto__".', 'Leave it out.');
  }
  if (!seen?.has(key)) return;
  const message = `The key "${key.slice(0, 100)}" appears twice in one object.`;
  throw refusal('DUPLICATE_KEY', placeOf('', [...path(), key]), message, 'Give each key once.');
}

function checkLiteral(value: unknown, written: string, path: () => JSONPath): void {
  if (typeof value === 'string' && !value.isWellFormed()) throw loneSurrogate(path());
  if (typeof value !== 'number') return;
  const exact = /^-?\d+$/.test(written)
    ? String(Math.abs(value)) === written.replace('-', '')
    : true;
  if (exact && Number.isFinite(value)) return;
  const problem = `The number ${written.slice(0, 40)} cannot be held exactly.`;
  throw invalid(path(), problem, 'Send it as a string, if the schema allows one.');
}

function loneSurrogate(path: JSONPath): KernelRefusal {
  return invalid(path, 'A string holds a lone surrogate.', 'Send whole Unicode characters.');
}

function invalid(path: JSONPath, message: string, mend: string): KernelRefusal {
  return refusal('INVALID_JSON', placeOf('', path) || 'arguments', message, mend);
}
