import type { Watch } from '@countersign/workflows/protocol/watch';
import { checkSchedule } from '@countersign/workflows/rules/slots';
import { spanOf } from '@countersign/workflows/rules/watch/calendar';
import { didYouMean } from '../../documents/did-you-mean';
import { type Complaint, complain } from '../../documents/problem';
import { createCompiler } from '../../expressions/expression';
import { placeholdersIn } from '../../expressions/placeholders';
import { checkSource } from '../../sources/check-source';
import { checkRule, explainMistake, strayField } from './check-rule';
import { withDecimals } from './decimals';

const compileInput = createCompiler({ record: 'map', decision: 'map' }, { loopDepth: 0 });

/** What is wrong with a Watch that fits its schema. It needs no service. */
export function checkWatch(watch: Watch): Complaint[] {
  return [checkTimes, checkSources, checkRules, checkLevels, checkActs].flatMap((check) =>
    check(watch),
  );
}

function checkTimes({ every, cron, timezone, calendar, attention }: Watch): Complaint[] {
  const { perDay, reserve } = attention ?? {};
  return [
    ...(every && cron
      ? complain(['cron'], 'Keep either `every` or `cron`')
      : checkSchedule({ cron, every, timezone })),
    ...complain(['calendar', 'hours'], checkHours(calendar?.hours)),
    ...complain(['attention', 'quiet'], checkHours(attention?.quiet)),
    ...complain(
      ['attention', 'reserve'],
      Boolean(reserve) &&
        perDay === undefined &&
        'Thresholds rise as `perDay` is spent. Add `perDay`, or remove `reserve`',
    ),
  ];
}

function checkHours(hours: string | undefined): string | null {
  if (hours === undefined) return null;
  const { from, to } = spanOf(hours);
  if (to > 24 * 60)
    return 'A day ends at 24:00. Write a later hour as it is after midnight, as in "22:00-00:30"';
  return from === to
    ? 'These hours end as they begin. For the whole day, write "00:00-24:00"'
    : null;
}

function checkSources({ sources }: Watch): Complaint[] {
  const own = sources.flatMap((source, at) => [
    ...complain(
      ['sources', at, 'name'],
      sources.findIndex(({ name }) => name === source.name) < at &&
        `Two sources are named "${source.name}". Rename one`,
    ),
    ...checkSource(source).map(({ field, message }) => ({
      field: ['sources', at, ...field],
      message,
    })),
  ]);
  const hasNoRecords = sources.every(({ lookup }) => lookup);
  return [
    ...own,
    ...complain(
      ['sources'],
      hasNoRecords &&
        'Every source is a lookup, so there is nothing to judge. Add one that gives records',
    ),
  ];
}

function checkRules({ sources, where, score, always }: Watch): Complaint[] {
  const lookups = sources.filter(({ lookup }) => lookup).map(({ name }) => name);
  return [
    ...complain(['where'], where && checkRule(where, 'condition', lookups)),
    ...Object.entries(score).flatMap(([name, { value }]) =>
      complain(['score', name, 'value'], checkRule(withDecimals(value), 'share', lookups)),
    ),
    ...always.flatMap(({ when }, at) =>
      complain(['always', at, 'when'], checkRule(when, 'condition', lookups)),
    ),
  ];
}

function checkLevels({ levels, score, always, act }: Watch): Complaint[] {
  const [names, costs] = [Object.keys(levels), Object.values(levels)];
  if (names.length === 0)
    return complain(['levels'], 'Add a level and the score that it costs, such as { notice: 0.5 }');
  const unknown = (name: string): string | false =>
    !names.includes(name) &&
    `There is no level "${name}". ${didYouMean(name, names)}The levels are ${names.join(', ')}`;
  const isOutOfReach = Object.keys(score).length === 0 && always.length === 0 && !costs.includes(0);
  return [
    ...Object.entries(levels).flatMap(([name, cost]) => {
      const first = names[costs.indexOf(cost)];
      return complain(
        ['levels', name],
        first !== name && `"${first}" costs ${cost} too, so neither is the higher. Change one`,
      );
    }),
    ...complain(
      ['score'],
      isOutOfReach &&
        'Nothing could reach a level. Add a dimension, a red line under `always`, or a level that costs 0',
    ),
    ...always.flatMap(({ level }, at) => complain(['always', at, 'level'], unknown(level))),
    ...Object.keys(act).flatMap((name) => complain(['act', name], unknown(name))),
  ];
}

function checkActs({ act }: Watch): Complaint[] {
  return Object.entries(act).flatMap(([level, { playbook, with: inputs }]) => [
    ...complain(
      ['act', level, 'with'],
      !playbook &&
        Object.keys(inputs).length > 0 &&
        'These are inputs of a Playbook. Add `playbook`, or remove `with`',
    ),
    ...Object.entries(inputs).flatMap(([name, value]) =>
      placeholdersIn(String(value)).flatMap(({ source }) =>
        complain(['act', level, 'with', name], checkInput(source)),
      ),
    ),
  ]);
}

function checkInput(code: string): string | null {
  try {
    return strayField(compileInput(code).ast);
  } catch (error) {
    return explainMistake(error, 'record and decision');
  }
}
