import type {
  InputView,
  PlaybookRunView,
  PlaybookSummary,
  PlaybookView,
  TriggerView,
} from '@countersign/workflows/protocol/playbook-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { listed } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { exact, facts, fromNow, indent, lines, paragraphs, section, table } from './layout';
import { describeInputs } from './origin';

const versionsShown = 5;

export function renderPlaybookList(playbooks: PlaybookSummary[], colors: Colors): string {
  return table([
    ['NAME', 'PROJECT', 'VERSION', 'TRIGGERS', 'NEXT', 'LAST RUN'].map((it) => colors.dim(it)),
    ...playbooks.map(({ name, project, version, triggers, paused, nextAt, lastRun }) => [
      exact(name),
      exact(project),
      String(version),
      [...new Set(triggers.map(({ kind }) => kind))].join(', ') || 'none',
      paused ? colors.yellow('paused') : nextAt ? fromNow(nextAt) : '-',
      lastRun ? `${stateOf(lastRun)}, ${fromNow(lastRun.askedAt)}` : 'never',
    ]),
  ]);
}

export function renderPlaybook(playbook: PlaybookView, colors: Colors): string {
  const { name, project, description, paused, lastRun, failuresInARow, versions } = playbook;
  const history = versions
    .slice(0, versionsShown)
    .map(({ version, appliedAt, by }) => [
      `v${version}`,
      fromNow(appliedAt),
      visibleLine(by ?? ''),
    ]);
  return paragraphs(
    lines(
      colors.bold(`${exact(name)} v${playbook.version}`),
      description && visibleLine(description),
    ),
    facts(
      {
        Paused: paused && colors.yellow(visibleLine(paused.text)),
        Project: exact(project),
        Owner: playbook.owner && visibleLine(playbook.owner),
        Overlap: `${playbook.overlap} (${playbook.openGoals} open, ${playbook.queued} queued)`,
        Failures:
          failuresInARow > 0 &&
          `${failuresInARow} in a row; it pauses at ${playbook.definition.pauseAfter}`,
        'Last run':
          lastRun && `${stateOf(lastRun)}, ${fromNow(lastRun.askedAt)}. ${detailOf(lastRun)}`,
        Console: exact(playbook.url),
      },
      colors,
    ),
    section('Inputs', indent(table(playbook.inputs.map(inputRow))), colors),
    section('Triggers', indent(lines(...playbook.triggers.map(describeTrigger))), colors),
    section('Versions', indent(table(history)), colors),
  );
}

export function renderRuns(runs: PlaybookRunView[], colors: Colors): string {
  return table([
    ['ASKED', 'VERSION', 'STATE', 'STARTED BY', 'GOAL OR REASON'].map((it) => colors.dim(it)),
    ...runs.map((run) => [
      fromNow(run.askedAt),
      String(run.version ?? '-'),
      stateOf(run),
      visibleLine(run.startedBy, 60),
      detailOf(run),
    ]),
  ]);
}

function stateOf({ status, progress }: PlaybookRunView): string {
  return progress?.outcome ?? progress?.status ?? status;
}

function detailOf({ goal, reason, inputs }: PlaybookRunView): string {
  return `${goal ? exact(goal) : visibleLine(reason ?? '')} ${describeInputs(inputs)}`.trim();
}

function inputRow({ name, type, options, description, ...input }: InputView): string[] {
  return [
    exact(name),
    options ? visibleLine(listed(options.map(String), 8)) : type,
    input.default === null
      ? 'required'
      : `default ${visibleLine(JSON.stringify(input.default), 40)}`,
    visibleLine(description ?? ''),
  ];
}

function describeTrigger({ text, nextAt, url, when }: TriggerView): string {
  return lines(
    visibleLine(text),
    nextAt && `  next ${fromNow(nextAt)}, at ${nextAt}`,
    url && `  POST ${exact(url)}`,
    when && `  when ${visibleLine(when)}`,
  );
}
