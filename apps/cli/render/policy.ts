import type {
  CaseResult,
  PolicyReport,
  PolicyView,
} from '@countersign/workflows/protocol/policy-views';
import { describeVerdict, remarkOn } from '@countersign/workflows/rules/verdict';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { exact, fromNow, lines, table } from './layout';

const mostChangesShown = 30;
const noPolicy = 'No policy is in force. Write one, and store it with: countersign apply FILE';

export function renderPolicies(views: PolicyView[], colors: Colors): string {
  if (views.length === 0) return noPolicy;
  const rows = views.map(({ policy, version, versions: [latest] }) => [
    policy.name,
    String(version),
    policy.scope === 'organization' ? 'every project' : policy.project,
    String(policy.rules.length),
    latest ? `${fromNow(latest.at)} by ${exact(latest.by)}` : '-',
  ]);
  return table([['NAME', 'VERSION', 'GOVERNS', 'RULES', 'CHANGED'].map(colors.dim), ...rows]);
}

export function renderCases({ policies, cases }: PolicyReport, colors: Colors): string {
  if (policies.length === 0) return noPolicy;
  if (cases.length === 0)
    return 'The rules are well typed, and have no cases. Add some under `tests:`.';
  const passed = cases.filter((result) => result.passed).length;
  return lines(
    ...cases.map((result) => renderCase(result, colors)),
    colors.bold(`${passed} of ${plural(cases.length, 'case')} passed.`),
  );
}

function renderCase(result: CaseResult, colors: Colors): string {
  const { policy, name, expect, rule, verdict, passed } = result;
  const title = exact(`${policy}: ${name}`);
  if (passed) return `${colors.green('pass')}  ${title}`;
  const remark = remarkOn(verdict);
  return lines(
    `${colors.red('FAIL')}  ${title}`,
    exact(`      expected  ${expect}${rule ? `, by "${rule}"` : ''}`),
    exact(`      got       ${describeVerdict(verdict)}`),
    remark && exact(`      ${remark}`),
  );
}

export function renderPast({ examined, changed }: PolicyReport, colors: Colors): string {
  if (examined === 0) return 'There are no past requests to judge again.';
  const more = changed.length - mostChangesShown;
  return lines(
    colors.bold(
      `${changed.length || 'None'} of ${plural(examined, 'past request')} would have gone differently.`,
    ),
    ...changed
      .slice(0, mostChangesShown)
      .flatMap(({ id, gate, title, at, before, after }) => [
        `${gate}  ${visibleLine(title, 80)}  ${colors.dim(`${id}, ${fromNow(at)}`)}`,
        colors.red(exact(`  - ${describeVerdict(before)}`)),
        colors.green(exact(`  + ${describeVerdict(after)}`)),
      ]),
    more > 0 && `and ${more} more, which --json lists`,
  );
}
