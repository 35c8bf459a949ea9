import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';

/** A definition lies in a list in the input, and that may lie in a batch. */
const mostDepth = limits.definitionDepth + 3;

const [quote, backslash, comma, openList, closeList, openObject, closeObject] =
  Buffer.from('"\\,[]{}');

/**
 * Looks at JSON as it arrives, and answers a refusal once it is too deep or holds too many
 * values. Bytes alone do not bound that: parsed, `{},` takes twenty times its length.
 */
export function createShapeCheck(): (chunk: Uint8Array) => CountersignError | null {
  let [depth, values] = [0, 0];
  let [isInText, isEscaped] = [false, false];
  return (chunk) => {
    for (const byte of chunk) {
      if (isEscaped) isEscaped = false;
      else if (byte === quote) isInText = !isInText;
      else if (isInText) isEscaped = byte === backslash;
      else if (byte === comma) values += 1;
      else if (byte === closeList || byte === closeObject) depth -= 1;
      else if (byte === openList || byte === openObject) {
        values += 1;
        depth += 1;
        if (depth > mostDepth) return tooDeep();
      }
    }
    return values > limits.requestValues ? tooManyValues() : null;
  };
}

function tooDeep(): CountersignError {
  const message = `The request is nested deeper than the limit of ${limits.definitionDepth} levels. Flatten it.`;
  return new CountersignError('too_large', message);
}

function tooManyValues(): CountersignError {
  const limit = limits.requestValues.toLocaleString('en-US');
  const message = `The request is over the limit of ${limit} values. Send less at a time.`;
  return new CountersignError('too_large', message);
}
