import type { Dissent, Review } from '@countersign/workflows/protocol/review';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import { lines, type Part, quote, remark, section } from './layout';

export function renderReview(review: Review | null | undefined, colors: Colors): Part {
  if (!review) return null;
  const marks = { met: colors.green('met'), unmet: colors.red('not met') };
  return lines(
    `${colors.bold('Review:')} ${describeReview(review, colors)}`,
    ...review.findings.map((finding) => quote(finding, colors)),
    ...review.preferences.map(({ preference, met, note }) => {
      const mark = met === null ? colors.yellow('not judged') : marks[met ? 'met' : 'unmet'];
      return remark(`Preference ${mark}: ${visibleLine(preference, 1000)}`, [note], colors);
    }),
  );
}

export function describeReview({ verdict, agent, turn }: Review, colors: Colors): string {
  const word = verdict === 'pass' ? colors.green(verdict) : colors.red(verdict);
  return `${word}, by ${visibleLine(agent)} in turn ${turn}`;
}

export function renderDissent(dissent: Dissent[], colors: Colors): Part {
  const objections = dissent.map((objection) => renderObjection(objection, colors));
  return section(
    "Open dissent (agents' words, which nothing has settled)",
    lines(...objections),
    colors,
  );
}

export function renderObjection(
  { from, agent, kind, about, claim }: Dissent,
  colors: Colors,
): string {
  const title =
    from === 'review'
      ? `Review by ${visibleLine(agent)}`
      : `Challenge by ${visibleLine(agent)}: ${visibleLine(kind).replace('_', ' ')}`;
  return remark(colors.yellow(title), [about ? `[${about}] ${claim}` : claim], colors);
}
