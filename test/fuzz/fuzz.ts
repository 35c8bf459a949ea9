import { Script } from 'node:vm';
import fc from 'fast-check';
import { test } from 'vitest';

const seed = Number(process.env.COUNTERSIGN_FUZZ_SEED ?? 1);
/** How many times the usual number of inputs each parser gets. */
const scale = Number(process.env.COUNTERSIGN_FUZZ_SCALE ?? 1);
if (!Number.isInteger(seed) || !(scale >= 1)) {
  throw new Error(
    'COUNTERSIGN_FUZZ_SEED takes a whole number, and COUNTERSIGN_FUZZ_SCALE 1 or more.',
  );
}

// Of the processor's time, which a busy machine does not stretch. Reading the longest input once
// takes milliseconds, and reading it again from each of its characters takes many seconds.
const stallMs = 2000;
const hangMs = 30_000;

export interface Parser {
  /** Valid inputs, which must not be refused. */
  samples: string[];
  /** Parses, and checks what must hold of any result. */
  read(text: string): unknown;
  /** The errors by which it refuses an input. Any other is a crash. */
  refusal?: new (
    ...args: never[]
  ) => Error;
  /** The length of the long inputs, where something else bounds what it is given. */
  longest?: number;
  /** Inputs that once crashed or stalled it. */
  regressions?: string[];
}

const awkward = [
  ...' \t\n\r\0\\/"\'`<>{}[]()*?!#$%&@|,.:;=+-_09aZé\u00A0\u2028\u202E\uFEFF\uD800\uDC00😀',
  ...['\r\n', '${{', '}}', '__proto__', 'constructor', 'null', '1e999', '-0', '9'.repeat(25)],
];
const piece = fc.constantFrom(...awkward);
const place = fc.nat({ max: 9999 });

function mutated(samples: string[]) {
  const edit = fc.record({
    at: place,
    removed: fc.constantFrom(0, 0, 1, 1, 2, 5, 20, Number.POSITIVE_INFINITY),
    added: fc.oneof(fc.constant(''), piece, sliceOf(samples, 30)),
  });
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([sample, edits]) =>
      edits.reduce((text, { at, removed, added }) => {
        const start = at % (text.length + 1);
        return text.slice(0, start) + added + text.slice(start + removed);
      }, sample),
    );
}

function sliceOf(samples: string[], maxLength: number) {
  return fc
    .tuple(fc.constantFrom(...samples), place, fc.integer({ min: 1, max: maxLength }))
    .map(([sample, at, length]) => sample.slice(at % sample.length).slice(0, length));
}

function random() {
  return fc.oneof(
    fc.string({ unit: piece, maxLength: 40, size: 'max' }),
    fc.string({ unit: 'binary', maxLength: 40 }),
    fc.uint8Array({ maxLength: 200, size: 'max' }).map((bytes) => String.fromCharCode(...bytes)),
  );
}

/** A sample with a few characters repeated at length, as makes a pattern backtrack or a parser recurse. */
function stretched(samples: string[]) {
  return fc
    .record({
      sample: fc.constantFrom(...samples),
      at: place,
      length: fc.integer({ min: 1, max: 6 }),
      other: fc.option(piece, { freq: 2 }),
      ending: fc.option(piece, { freq: 2 }),
    })
    .map(({ sample, at, length, other, ending }) => {
      const [start, rest] = [sample.slice(0, at % sample.length), sample.slice(at % sample.length)];
      return { start, repeated: other ?? rest.slice(0, length), end: ending ?? rest };
    });
}

// Only a script's time limit can interrupt a regular expression.
const call = new Script('globalThis.fuzzedCall()');

async function survive({ read, refusal }: Parser, text: string) {
  const before = process.cpuUsage();
  globalThis.fuzzedCall = () => read(text);
  try {
    await call.runInThisContext({ timeout: hangMs });
  } catch (error) {
    if (!refusal || !(error instanceof refusal)) throw error;
  }
  const spentMs = process.cpuUsage(before).user / 1000;
  if (spentMs > stallMs) throw new Error(`It took ${spentMs} ms over ${text.length} characters.`);
}

/** Gives a parser mutated samples, random text and bytes, and long repeats. */
export function fuzz(name: string, parser: Parser) {
  const { samples, longest = 100_000, regressions = [] } = parser;
  test(name, async () => {
    for (const sample of samples) await parser.read(sample);
    for (const text of regressions) await survive(parser, text);
    const short = fc.oneof({ arbitrary: mutated(samples), weight: 3 }, random());
    await fc.assert(
      fc.asyncProperty(short, (text) => survive(parser, text)),
      { seed, numRuns: 100 * scale },
    );
    await fc.assert(
      fc.asyncProperty(stretched(samples), ({ start, repeated, end }) =>
        survive(parser, start + repeated.repeat(longest / repeated.length) + end),
      ),
      // Shrinking would repeat a stall many times over.
      { seed, numRuns: 5 * scale, endOnFailure: true, unbiased: true },
    );
  });
}

/** One byte a character where that fits, so that random bytes stay what they are. */
export function bytesOf(text: string): Buffer {
  return Buffer.from(text, /[\u0100-\uFFFF]/.test(text) ? 'utf8' : 'latin1');
}
