import type { Execution, Findings } from '../../protocol/round';
import { plural } from '../wording';

const MOST_LINES = 15;
const LONGEST_LINE = 400;

const conclusions: Record<Findings['conclusion'], string> = {
  clear: 'nothing reaches a level',
  findings: 'there are findings',
  unknown: 'nothing can be concluded',
};

/** What the next person on duty needs to know, the most pressing first. */
export function handoffOf(findings: Findings, executions: Execution[]): string[] {
  const { coverage, conclusion, reason, sources, chosen, deferred } = findings;
  if (coverage === 'not_applicable') return [`Off duty. ${reason ?? ''}`.trim()];
  const unconfirmed = executions.filter(({ status }) => status !== 'confirmed');
  const lines = [
    `Coverage is ${coverage}, and ${conclusions[conclusion]}.`,
    `${plural(findings.records, 'record')}, ${findings.filtered} left out, ${findings.rejected} rejected.`,
    `Escalated ${chosen.escalate}, advised ${chosen.advise}, reported ${chosen.report}, observed ${chosen.observe}.`,
    executions.length > 0 &&
      `${executions.length - unconfirmed.length} of ${plural(executions.length, 'act')} confirmed.`,
    deferred > 0 && `${deferred} deferred, to go out later.`,
    ...sources.map(
      ({ name, optional, shortcoming }) =>
        shortcoming && `${name}${optional ? ' (optional)' : ''} is unverified: ${shortcoming.text}`,
    ),
    coverage === 'verified' && reason,
    ...findings.alarms.filter((text) => !reason?.includes(text)),
    ...unconfirmed.map(({ act, detail }) => `Owed again: ${describeAct(act)}. ${detail}`),
    ...findings.gaps.map(({ text }) => `Gap: ${text}`),
  ].flatMap((line) => (line ? oneLine(line) : []));
  if (lines.length <= MOST_LINES) return lines;
  return [
    ...lines.slice(0, MOST_LINES - 1),
    `And ${lines.length - MOST_LINES + 1} more: see the Round.`,
  ];
}

export function describeAct(act: Execution['act']): string {
  if (act.kind === 'advise') return `the Playbook ${act.playbook} for ${act.object}`;
  if (act.kind === 'alarm') return `an alarm to ${act.channel}`;
  const about = act.items.length === 1 ? act.items[0]?.object : plural(act.items.length, 'object');
  return `the ${act.kind} on ${about} to ${act.channel}`;
}

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE - 1).toWellFormed()}…` : line;
}
