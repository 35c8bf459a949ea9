import { z } from 'zod';
import { plainKey } from './json-objects';

// Each takes a value as agents write it, where its meaning is plain, and gives it one spelling.

const nothing = /^(|-|none|null|n\/?a|unknown)\.?$/i;
const confidenceWords = new Map([
  ['verylow', 0.1],
  ['low', 0.25],
  ['medium', 0.5],
  ['moderate', 0.5],
  ['high', 0.75],
  ['veryhigh', 0.9],
]);
const minutesPer: Record<string, number> = { s: 1 / 60, m: 1, h: 60, d: 1440 };
const amount = String.raw`(\d{1,9}(?:\.\d{1,9})?)`;
const timePart = new RegExp(
  `${amount} ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)(?![a-z]) ?`,
  'gi',
);
const about = /^(about|around|roughly|~) ?/i;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function saysNothing(value: unknown): boolean {
  return value == null || (typeof value === 'string' && nothing.test(value.trim()));
}

/** Keys may be spelled any way, null is absent, and other keys are passed over. */
export function object<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const names = new Map(Object.keys(shape).map((name) => [plainKey(name), name]));
  const respelled = (value: unknown): unknown =>
    isRecord(value)
      ? Object.fromEntries(
          Object.entries(value)
            .filter(([key, each]) => each !== null && names.has(plainKey(key)))
            .map(([key, each]) => [names.get(plainKey(key)), each]),
        )
      : value;
  return z.preprocess(respelled, z.object(shape, 'must be an object'));
}

/** One item stands for a list of one. */
export function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess(
    (value) => (value === undefined ? value : [value].flat().filter((each) => !saysNothing(each))),
    z.array(item, 'is missing'),
  );
}

export const text = z.preprocess(
  (value) => (Array.isArray(value) && value.every(isText) ? value.join('\n') : value),
  z.string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') }).trim(),
);

export const requiredText = text.refine(Boolean, 'is empty');

/** An item such as `{ file, line, problem }` becomes one line of text, and loses nothing. */
export const texts = list(z.preprocess(inWords, text)).default([]);

export const confidence = z.preprocess(
  shareOf,
  z.number('must be a number from 0 to 1').min(0).max(1).nullable(),
);

const dollars = z.preprocess(dollarsOf, z.number('must be a number of dollars').min(0).nullish());
const minutes = z.preprocess(
  (value) => (isText(value) && /^[\d.]+$/.test(value) ? Number(value) : minutesOf(value)),
  z.number('must be a number of minutes').min(0).nullish(),
);
const time = z.preprocess(
  (value) => (typeof value === 'number' ? `${value}` : value),
  z.preprocess(minutesOf, z.number('must have a unit, as in "10m"').nullish()),
);

export const estimate = z
  .preprocess(
    (value) => {
      if (isRecord(value)) return value;
      return isText(value) && typeof minutesOf(value) === 'number'
        ? { time: value }
        : { usd: value };
    },
    object({ usd: dollars, dollars, cost: dollars, minutes, time }),
  )
  .transform((given) => ({
    usd: given.usd ?? given.dollars ?? given.cost ?? null,
    minutes: given.minutes ?? given.time ?? null,
  }));

function isText(value: unknown): value is string {
  return typeof value === 'string';
}

function inWords(value: unknown): unknown {
  if (!isRecord(value)) return value;
  const parts = Object.entries(value).filter(([, each]) => each !== null && each !== '');
  const word = (each: unknown): string => (isText(each) ? each : JSON.stringify(each));
  if (parts.length === 1) return word(parts[0]?.[1]);
  return parts.map(([key, each]) => `${key}: ${word(each)}`).join('; ');
}

function shareOf(value: unknown): unknown {
  if (saysNothing(value)) return null;
  // A 7 may be out of ten or out of a hundred, so it is refused.
  if (typeof value === 'number') return value > 10 ? value / 100 : value;
  if (!isText(value)) return value;
  const [, part, whole] = new RegExp(`^${amount} ?(%|/ ?\\d+)?$`).exec(value.trim()) ?? [];
  if (part === undefined) return confidenceWords.get(plainKey(value)) ?? value;
  if (whole === undefined) return shareOf(Number(part));
  return Number(part) / (whole === '%' ? 100 : Number(whole.slice(1)));
}

function dollarsOf(value: unknown): unknown {
  if (saysNothing(value)) return null;
  if (!isText(value)) return value;
  const written = new RegExp(`^\\$? ?${amount} ?(usd|dollars?)?$`, 'i');
  const [, figure] = written.exec(value.trim().replace(about, '')) ?? [];
  return figure === undefined ? value : Number(figure);
}

function minutesOf(value: unknown): unknown {
  if (saysNothing(value)) return null;
  if (!isText(value)) return value;
  const written = value.trim().replace(about, '');
  if (written === '' || written.replace(timePart, '') !== '') return value;
  return [...written.matchAll(timePart)].reduce(
    (sum, [, figure, unit = '']) =>
      sum + Number(figure) * (minutesPer[unit.charAt(0).toLowerCase()] ?? 0),
    0,
  );
}
