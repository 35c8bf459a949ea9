import { Duration, durationMs } from '@countersign/workflows/protocol/duration';
import { InvalidArgumentError } from 'commander';

// Parsers for the values of options. Commander names the option in the message.

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** `a,b,c`; a repeated option adds to them. */
export function names(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(/[\s,]+/).filter(Boolean)];
}

export function positiveInteger(value: string): number {
  if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

export function portNumber(value: string): number {
  if (/^\d{1,5}$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
}

export function dollars(value: string): number {
  if (/^\$?(\d+\.?\d*|\.\d+)$/.test(value)) return Number(value.replace('$', ''));
  throw new InvalidArgumentError('Give dollars as a plain number, such as 2 or 0.50.');
}

/** A duration such as `90s`; a bare number is seconds. */
export function milliseconds(value: string): number {
  const text = /^[\d.]+$/.test(value) ? `${value}s` : value;
  if (Duration.safeParse(text).success) return durationMs(text);
  throw new InvalidArgumentError('Give a duration such as 90s, 30m or 1h30m.');
}

export function nonEmpty(value: string): string {
  if (value.trim() !== '') return value;
  throw new InvalidArgumentError('It is empty.');
}
