import type { Suggestion } from '../../protocol/suggestion';
import { listed, plural } from '../wording';

/** The backtest or the Goal, the same in a list, a notice and a gate. */
export function summaryOf({ gap, remedy }: Suggestion): string {
  if (remedy.kind === 'tool')
    return `${gap.text} The Goal drafts a remedy, and leaves the Watch as it is.`;
  const { rounds, reportsBefore, reportsAfter, noise, noiseRemoved, useful, usefulLost, dropped } =
    remedy.backtest;
  return [
    `Backtest on ${plural(rounds, 'recorded Round')}: ${plural(reportsBefore, 'report')} before, ${reportsAfter} after.`,
    `It removes ${noiseRemoved} of ${noise} marked noise, and loses ${usefulLost} of ${useful} marked useful.`,
    `No longer reported at their level: ${listed(dropped, 5)}.`,
  ].join(' ');
}
