import type { SourceCoverage } from '../../protocol/round';
import type { Source } from '../../protocol/source';
import type { WatchState } from '../../protocol/watch-state';
import { type Answer, asksForWindow, isShort, shortcomingOf } from './coverage';
import { type Merged, mergeDuplicates } from './merge';
import { isBefore } from './order';
import type { Reading } from './score';
import { entryOf } from './state';
import { advanced, hasGoneBack, hasRolledOver, newestOf } from './watermarks';

export interface Alarm {
  /** The same whenever the same thing is told. */
  about: string;
  text: string;
}

/** What a Round makes of one source. */
export interface Survey {
  source: Source;
  coverage: SourceCoverage;
  records: Merged[];
  /** It has now given all that it has, which ends its baseline. */
  answered: boolean;
  /** The time that it has gone back to. */
  fallenTo: string | undefined;
  rolledOver: Alarm | null;
  wentBack: Alarm | null;
}

export function surveyOf(
  answer: Answer,
  readings: Reading[],
  state: WatchState,
  at: string,
): Survey {
  const { source, collected, rejected } = answer;
  const { name, optional } = source;
  const before = entryOf(state.watermarks, name) ?? null;
  const [seen, newest] = [before?.newest ?? null, newestOf(answer, at)];
  const shortcoming = shortcomingOf(answer, { newest, seen }, at);
  const records = mergeDuplicates(source, readings);
  const held = readings.some(({ doubtful }) => doubtful);
  // What was pushed is not asked for again, so there is no window to keep open for it.
  const isWhole =
    Boolean(source.push) || (!shortcoming && readings.every((row) => row.faults.length === 0));
  const watermark = isWhole && !held ? advanced(before, collected.window.to, newest) : before;
  const wasAt = entryOf(state.fallen, name);
  const isBack = hasGoneBack(answer, newest, seen);
  const tellsNothing =
    collected.shortcoming !== null || (newest === null && !asksForWindow(source));
  return {
    source,
    coverage: {
      name,
      status: shortcoming ? 'unverified' : 'verified',
      optional,
      shortcoming,
      window: collected.window,
      rows: collected.rows.length + collected.unreadable.length,
      records: records.length,
      rejected: rejected.length,
      watermark,
      ...(held && { held }),
    },
    records,
    answered: !collected.shortcoming && !isShort(answer) && !held,
    fallenTo: tellsNothing ? wasAt : (isBack && newest) || undefined,
    rolledOver: hasRolledOver(answer, seen) ? rollOver(name, seen) : null,
    wentBack:
      isBack && newest && (!wasAt || isBefore(newest, wasAt)) ? fall(name, seen, newest, at) : null,
  };
}

function rollOver(name: string, seen: string | null): Alarm {
  return {
    about: `rolled-over/${name}/${seen}`,
    text: `The feed "${name}" has rolled over: all its entries are newer than ${seen}, the newest seen before, so some may have been missed. Look at the source for them, and run the Watch more often.`,
  };
}

function fall(name: string, seen: string | null, newest: string, at: string): Alarm {
  return {
    about: `went-back/${name}/${at}`,
    text: `The source "${name}" has gone back: its newest record is from ${newest}, and it had reached ${seen}. It closes nothing until it catches up. See whether it serves an old copy.`,
  };
}
