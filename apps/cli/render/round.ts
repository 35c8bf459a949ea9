import type {
  Execution,
  Findings,
  SourceCoverage,
  WatchDecision,
} from '@countersign/workflows/protocol/round';
import type {
  Explanation,
  RoundReplay,
  RoundView,
} from '@countersign/workflows/protocol/watch-views';
import { visibleLine, visibleText } from '@countersign/workflows/rules/visible-text';
import { describeAct } from '@countersign/workflows/rules/watch/handoff';
import { plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { indent, lines, type Part, paragraphs, section, table } from './layout';

const mostListed = 10;

export function renderRound(round: RoundView, explained: boolean, colors: Colors): string {
  const { id, watch, number, dryRun, rejections, executions, decisions, total } = round;
  const left = total - decisions.length;
  return paragraphs(
    lines(
      `${colors.bold(dryRun ? `Dry run of ${watch}` : `Round ${number} of ${watch}`)}: ${verdictOf(round, colors)}`,
      round.reason && visibleLine(round.reason, 1000),
      ...round.alarms.map((alarm) => colors.yellow(visibleLine(alarm, 1000))),
    ),
    section('Sources', indent(renderSources(round.sources, colors)), colors),
    section(
      'Rejected rows',
      firstOf(rejections, round.rejected, (row) => `${row.source}, line ${row.line}: ${row.text}`),
      colors,
    ),
    section('Decisions', indent(renderDecisions(decisions, explained, colors)), colors),
    left > 0 && `… and ${plural(left, 'more decision')}: countersign watch round ${id} --all`,
    round.filtered > 0 && colors.dim(`\`where\` left out ${plural(round.filtered, 'record')}.`),
    section(
      dryRun ? 'It would send or start' : 'Acts',
      firstOf(executions, executions.length, (each) => describeExecution(each, dryRun)),
      colors,
    ),
    round.explanation && renderExplanation(round.explanation, id, colors),
    colors.dim(dryRun ? `Nothing was sent or changed. ${round.url}` : round.url),
  );
}

export function renderRoundReplay({ identical, decisions, differences }: RoundReplay): string {
  if (identical) return `Identical: ${plural(decisions, 'decision')}, the findings and the acts.`;
  const listed = differences.map((text) => visibleLine(text, 600));
  return lines('Judged again, the Round comes out differently:', indent(lines(...listed)));
}

export function verdictOf(findings: Findings, colors: Colors): string {
  const { coverage, conclusion, missing } = findings;
  if (coverage === 'not_applicable') return colors.dim('not applicable');
  if (coverage === 'unverified') {
    const named = missing.length > 0 ? ` (${missing.join(', ')})` : '';
    return `${colors.yellow(`unverified${named}`)}, ${conclusion}`;
  }
  return `verified, ${conclusion === 'clear' ? colors.green(conclusion) : conclusion}`;
}

export function formatScore(score: number | null): string {
  return score === null ? '-' : String(Math.round(score * 1000) / 1000);
}

function renderExplanation(explanation: Explanation, round: string, colors: Colors): Part {
  if (explanation.status === 'given') {
    const heading = `Explanation (inference by ${explanation.agent}, not checked)`;
    return section(heading, indent(visibleText(explanation.text)), colors);
  }
  const why = visibleLine(explanation.why, 600);
  return colors.dim(
    explanation.status === 'pending'
      ? `An explanation is pending. ${why} See it with: countersign watch round ${round}`
      : `No explanation. ${why}`,
  );
}

function renderSources(sources: SourceCoverage[], colors: Colors): string {
  return table(
    sources.map(({ name, status, optional, rows, records, rejected, shortcoming }) => [
      optional ? `${name} (optional)` : name,
      status === 'verified' ? colors.green(status) : colors.yellow(status),
      records > 0 ? plural(records, 'record') : plural(rows, 'row'),
      rejected > 0 ? `${rejected} rejected` : '',
      visibleLine(shortcoming?.text ?? '', 600),
    ]),
  );
}

function renderDecisions(decisions: WatchDecision[], explained: boolean, colors: Colors): string {
  if (decisions.length === 0) return '';
  const [heading, ...rows] = table([
    ['OBJECT', 'SCORE', 'LEVEL', 'CHOSEN', 'WHY'].map((name) => colors.dim(name)),
    ...decisions.map(({ object, score, level, chosen, deferred, why }) => [
      visibleLine(object, 60),
      formatScore(score),
      level ?? '-',
      deferred ? 'deferred' : chosen,
      visibleLine(why),
    ]),
  ]).split('\n');
  const all = decisions.map((decision, index) =>
    lines(rows[index], explained && indent(reasonsOf(decision, colors))),
  );
  return `${heading}\n${all.join('\n')}`;
}

function reasonsOf(decision: WatchDecision, colors: Colors): string {
  const { dimensions, redLines, options, reason, budget } = decision;
  const scores = dimensions.map(({ name, weight, value, missing }) =>
    value === null ? `${name} missing (${missing})` : `${name} ${formatScore(value)} × ${weight}`,
  );
  const reasons = [
    budget.before === null
      ? `reason: ${reason}`
      : `reason: ${reason}; reports left today: ${budget.before} → ${budget.after}`,
    scores.join(', '),
    ...redLines.map(({ when, level }) => `red line, at least ${level}: ${when}`),
    ...options.filter(({ chosen }) => !chosen).map(({ option, why }) => `not ${option}: ${why}`),
  ];
  return lines(...reasons.map((text) => text && colors.dim(visibleLine(text, 600))));
}

function describeExecution({ act, status, detail }: Execution, dryRun: boolean): string {
  return dryRun ? describeAct(act) : `${describeAct(act)}: ${status}. ${detail}`;
}

function firstOf<Item>(items: Item[], count: number, describe: (item: Item) => string): Part {
  const shown = items.slice(0, mostListed).map((item) => visibleLine(describe(item), 600));
  return indent(lines(...shown, count > shown.length && `… and ${count - shown.length} more`));
}
