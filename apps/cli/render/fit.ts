import type { Lineup, Placing, Shortlist } from '@countersign/workflows/protocol/fit';
import type {
  AgentSummary,
  AgentView,
  TeamView,
  TrackRecord,
} from '@countersign/workflows/protocol/fit-views';
import { ENOUGH_GOALS } from '@countersign/workflows/rules/fit/sample';
import {
  causeLabels,
  describeEvidence,
  describeSources,
  formatMeanCost,
  formatSample,
  placeIn,
} from '@countersign/workflows/rules/fit/wording';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import {
  exact,
  facts,
  fromNow,
  indent,
  lines,
  type Part,
  paragraphs,
  section,
  table,
} from './layout';

const mostEventsPrinted = 15;

export function renderShortlist(shortlist: Shortlist | null | undefined, colors: Colors): Part {
  if (!shortlist) return null;
  const lineups = shortlist.lineups.map((lineup) => renderLineup(lineup, shortlist.domain, colors));
  return section('Shortlist, with 95% intervals', indent(paragraphs(...lineups)), colors);
}

function renderLineup(lineup: Lineup, domain: string, colors: Colors): string {
  const rowsOf = (place: string, placing: Placing, withEvidence: boolean): string[][] => [
    [colors.dim(place), exact(placing.agent), visibleLine(placing.reason, 500)],
    ...(withEvidence ? [['', '', colors.dim(exact(describeEvidence(placing, domain)))]] : []),
  ];
  return lines(
    visibleLine(lineup.summary, 500),
    table([
      ...lineup.chosen.flatMap((placing, position) =>
        rowsOf(placeIn(lineup, position), placing, true),
      ),
      ...lineup.leftOut.flatMap((placing) =>
        rowsOf('Left out', placing, placing.overall.goals > 0),
      ),
    ]),
  );
}

const recordHeads = ['ROLE', 'DOMAIN', 'WENT WELL (95% INTERVAL)', 'COST A GOAL'];

function cellsOf({ role, domain, all, microUsd }: TrackRecord, metered: boolean): string[] {
  const caveat = all.goals < ENOUGH_GOALS ? ', too few to judge' : '';
  return [role, exact(domain), formatSample(all) + caveat, formatMeanCost(microUsd, metered)];
}

function paintStatus({ certificate: { status } }: AgentSummary, colors: Colors): string {
  const paints = {
    certified: colors.green,
    failed: colors.red,
    outdated: colors.yellow,
    none: colors.dim,
  };
  return paints[status](status);
}

export function renderAgents(agents: AgentSummary[], colors: Colors): string {
  const rows = agents.flatMap((agent) => {
    const [first = ['', '', 'no results yet'], ...more] = agent.records.map((record) =>
      cellsOf(record, agent.metered),
    );
    return [
      [exact(agent.name), paintStatus(agent, colors), ...first],
      ...more.map((cells) => ['', '', ...cells]),
    ];
  });
  return table([['AGENT', 'CERTIFICATE', ...recordHeads].map(colors.dim), ...rows]);
}

export function renderTeams(teams: TeamView[], colors: Colors): string {
  const rows = teams.flatMap(({ name, records }) =>
    records.map((record) => [exact(name), ...cellsOf(record, true).slice(1)]),
  );
  return table([['TEAM', ...recordHeads.slice(1)].map(colors.dim), ...rows]);
}

export function renderAgent(agent: AgentView, colors: Colors): string {
  const { name, certificate, agentVersion, metered } = agent;
  const earlier = agent.versions.filter((version) => version.agentVersion !== agentVersion);
  return paragraphs(
    lines(
      colors.bold(exact(name)),
      facts(
        {
          About: agent.description && visibleLine(agent.description, 500),
          Adapter: [agent.adapter, agent.model && exact(agent.model), !metered && 'unmetered']
            .filter(Boolean)
            .join(', '),
          Phases: agent.phases.join(', '),
          Version: agentVersion,
          Certificate: `${paintStatus(agent, colors)}. ${visibleLine(certificate.reason, 500)}`,
          Certify: certificate.status !== 'certified' && `countersign agent certify ${exact(name)}`,
        },
        colors,
      ),
    ),
    section(
      'Record',
      indent(lines(renderRecords(agent.records, metered, colors), describeSources(agent))),
      colors,
    ),
    ...earlier.map((version) =>
      section(
        `Version ${version.agentVersion}`,
        indent(renderRecords(version.records, true, colors) || ''),
        colors,
      ),
    ),
    section('Latest results', indent(renderEvents(agent.events, colors)), colors),
  );
}

function renderRecords(records: TrackRecord[], metered: boolean, colors: Colors): Part {
  const rows = records.map((record) => [
    ...cellsOf(record, metered),
    ...(record.role === 'writer' ? [record.first, record.asFallback].map(formatSample) : []),
  ]);
  return (
    rows.length > 0 &&
    table([[...recordHeads, 'AS FIRST CHOICE', 'AS FALLBACK'].map(colors.dim), ...rows])
  );
}

function renderEvents(events: AgentView['events'], colors: Colors): string {
  return table(
    events
      .slice(0, mostEventsPrinted)
      .map(({ positive, stands, goal, role, domain, cause, level, at }) => [
        stands ? (positive ? colors.green('✓') : colors.red('✗')) : colors.dim('·'),
        exact(goal),
        fromNow(at),
        `${role} in ${exact(domain)}: ${causeLabels[cause]} (${level}${stands ? '' : ', replaced by a follow-up'})`,
      ]),
  );
}
