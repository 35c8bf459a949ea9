import type { Difference, Replay } from '@countersign/workflows/protocol/replay';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { exact, facts, lines, paragraphs } from './layout';

export function renderReplay({ goal, verdicts, differences }: Replay, colors: Colors): string {
  const { searches, plans, tokens, policies } = verdicts;
  const total = searches + plans + tokens + policies;
  if (total === 0 && differences.length === 0) {
    return `The Goal ${exact(goal)} has no recorded verdict to replay.`;
  }
  const result =
    differences.length === 0
      ? colors.green('No difference.')
      : colors.red(`${plural(differences.length, 'difference')}.`);
  const counts = {
    Searches: String(searches),
    'Plan checks': String(plans),
    Tokens: String(tokens),
    Policy: String(policies),
  };
  return paragraphs(
    lines(
      `Replayed ${plural(total, 'verdict')} of ${exact(goal)}. ${result}`,
      facts(counts, colors),
    ),
    ...differences.map((difference) => renderDifference(difference, colors)),
  );
}

function renderDifference(difference: Difference, colors: Colors): string {
  const { code, at, message, recorded, replayed } = difference;
  const shown = (verdict: string | null): string | null => verdict && visibleLine(verdict, 600);
  return lines(
    `${colors.red(code)} at ${visibleLine(at)}: ${visibleLine(message, 600)}`,
    facts({ Recorded: shown(recorded), Replayed: shown(replayed) }, colors),
  );
}
