import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type {
  ObjectView,
  RoundSummary,
  WatchSummary,
  WatchView,
} from '@countersign/workflows/protocol/watch-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import { facts, fromNow, indent, lines, paragraphs, section, table } from './layout';
import { formatScore, verdictOf } from './round';

const owedWords: Record<NonNullable<ObjectView['owed']>, string> = {
  digest: 'waits for the digest',
  cooldown: 'in its cooldown',
  retry: 'not confirmed',
};

export function renderWatches(watches: WatchSummary[], colors: Colors): string {
  if (watches.length === 0) return 'No Watches yet. Add one with `countersign apply FILE`.';
  return table([
    ['NAME', 'RUNS', 'OPEN', 'LATEST ROUND'].map((name) => colors.dim(name)),
    ...watches.map(({ project, name, paused, schedule, open, rounds: [latest] }) => [
      project === DEFAULT_PROJECT ? name : `${project}/${name}`,
      paused ? colors.yellow('paused') : schedule,
      String(open),
      latest ? `${fromNow(latest.at)}: ${stateOf(latest, colors)}` : 'none yet',
    ]),
  ]);
}

export function renderWatch(watch: WatchView, colors: Colors): string {
  const { name, description, paused, nextRunAt, rounds, spentToday } = watch;
  const perDay = watch.definition.attention?.perDay;
  const sources = watch.sources.map((source) => [
    source.name,
    source.lookup ? `${source.kind}, a lookup` : source.kind,
    stripOf(source.name, rounds, colors),
    source.hookUrl ?? '',
  ]);
  return paragraphs(
    lines(colors.bold(name), visibleLine(description, 500)),
    facts(
      {
        Runs: watch.schedule,
        Next: nextRunAt && fromNow(nextRunAt),
        Paused: paused && colors.yellow(visibleLine(paused, 600)),
        Open: String(watch.open),
        'Reports today':
          perDay === undefined ? String(spentToday) : `${spentToday}, on a budget of ${perDay}`,
        Page: watch.url,
      },
      colors,
    ),
    section('Sources (+ verified, ! unverified, - not looked at)', indent(table(sources)), colors),
    section('Rounds', indent(renderRounds(rounds.slice(0, 5), colors)), colors),
  );
}

export function renderRounds(rounds: RoundSummary[], colors: Colors): string {
  if (rounds.length === 0) return 'No Rounds yet.';
  return table([
    ['NUMBER', 'ID', 'WHEN', 'TRIGGER', 'RECORDS', 'RESULT'].map((name) => colors.dim(name)),
    ...rounds.map((round) => [
      String(round.number),
      round.id,
      fromNow(round.at),
      round.trigger,
      String(round.findings?.records ?? '-'),
      stateOf(round, colors),
    ]),
  ]);
}

export function renderObjects(objects: ObjectView[], colors: Colors): string {
  if (objects.length === 0) return 'No objects.';
  return table([
    ['OBJECT', 'STATUS', 'LEVEL', 'SCORE', 'REPORTED', 'MARK'].map((name) => colors.dim(name)),
    ...objects.map(({ object, status, by, level, score, reportedAt, owed, feedback }) => [
      visibleLine(object, 80),
      by ? `${status} by ${visibleLine(by, 40)}` : status,
      level,
      formatScore(score),
      owed ? owedWords[owed] : reportedAt ? fromNow(reportedAt) : '-',
      feedback ?? '',
    ]),
  ]);
}

function stateOf({ findings, stage }: RoundSummary, colors: Colors): string {
  return findings ? verdictOf(findings, colors) : `running (${stage})`;
}

/** The oldest Round first. */
function stripOf(source: string, rounds: RoundSummary[], colors: Colors): string {
  const cells = rounds.toReversed().flatMap(({ findings }) => {
    if (!findings) return [];
    const status = findings.sources.find(({ name }) => name === source)?.status;
    if (!status) return [colors.dim('-')];
    return [status === 'verified' ? colors.green('+') : colors.yellow('!')];
  });
  return cells.join('');
}
