import { Cron } from 'croner';

const shorthands = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
]);

interface Field {
  name: string;
  least: number;
  most: number;
  /** They stand for the numbers from `least` on. */
  words?: string[];
}

const fields: Field[] = [
  { name: 'minute', least: 0, most: 59 },
  { name: 'hour', least: 0, most: 23 },
  { name: 'day of the month', least: 1, most: 31 },
  {
    name: 'month',
    least: 1,
    most: 12,
    words: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' '),
  },
  { name: 'day of the week', least: 0, most: 7, words: 'sun mon tue wed thu fri sat'.split(' ') },
];

const example = 'minute, hour, day of the month, month and day of the week, such as "0 6 * * 1-5"';

/** The five fields, in the one spelling that both croner and Temporal are given. */
export function fieldsOf(cron: string): string[] {
  const text = cron.trim().toLowerCase();
  return (shorthands.get(text) ?? text).split(/\s+/);
}

/** Answers the first wall time that matches after a given one. It knows nothing of zones. */
export function matcherOf(cron: string): (afterWallMs: number) => number | null {
  const pattern = new Cron(fieldsOf(cron).join(' '), { utcOffset: 0 });
  return (afterWallMs) => pattern.nextRun(new Date(afterWallMs))?.getTime() ?? null;
}

/** It allows only what every cron reads alike. `null` if nothing is wrong. */
export function whyNotCron(cron: string): string | null {
  if (/^(?:cron_)?tz=/i.test(cron)) return 'Give the zone as `timezone`, beside `cron`';
  const given = fieldsOf(cron);
  if (given.length !== fields.length || cron.startsWith('@every')) {
    return `Give five fields: ${example}. There is none for seconds or years`;
  }
  const [fault] = fields.flatMap((field, index) =>
    (given[index] ?? '').split(',').flatMap((part) => whyNotPart(part, field) ?? []),
  );
  if (fault) return fault;
  if (given[2] !== '*' && given[4] !== '*') {
    return 'With both a day of the month and a day of the week, cron runs when either fits, and Temporal only when both do. Set one of them to *';
  }
  return matcherOf(cron)(0) === null ? 'No month has that day, so it would never run' : null;
}

function whyNotPart(part: string, field: Field): string | null {
  const { name, least, most, words } = field;
  const [, first = '', last, step] = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(part) ?? [];
  const isAll = /^\*(?:\/\d+)?$/.test(part);
  const [from, to] = isAll
    ? [least, most]
    : [numberOf(first, field), numberOf(last ?? first, field)];
  if (!(Math.min(from, to) >= least && Math.max(from, to) <= most)) {
    const names = words ? ` or ${words[0]} to ${words.at(-1)}` : '';
    return `"${part}" is no ${name}. Give ${least} to ${most}${names}, a range, a list or *`;
  }
  if (from > to) {
    return `The range "${part}" runs backwards. Write it as ${from}-${most},${least}-${to}`;
  }
  if (step === undefined) return null;
  if (!isAll && last === undefined) return `Write "${part}" as a range: ${from}-${most}/${step}`;
  return Number(step) >= 1 && Number(step) <= most
    ? null
    : `The step of "${part}" counts within the ${name}, so give one from 1 to ${most}`;
}

function numberOf(text: string, { least, words = [] }: Field): number {
  if (/^\d{1,2}$/.test(text)) return Number(text);
  return words.includes(text) ? least + words.indexOf(text) : Number.NaN;
}
