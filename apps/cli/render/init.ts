import { profiles } from '@countersign/activities/agents/profiles/profiles';
import { evaluationBudget } from '@countersign/workflows/protocol/certification';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { FoundAgent, FoundAgents } from '../detect/agents';
import type { Project } from '../detect/probe';
import type { Colors } from './colors';
import { exact, facts, indent, lines, paragraphs, table } from './layout';

interface Findings {
  file: string;
  project: Project | null;
  found: FoundAgents;
  advice: string[];
}

export function renderInit({ file, project, found, advice }: Findings, colors: Colors): string {
  const checks = project?.checks.join(' and ');
  const summary = facts(
    {
      Workspace: project === null && 'an empty folder, since this is no git repository',
      Setup: project?.setup && exact(project.setup),
      Network: project?.hosts.join(', '),
      Checks: checks || colors.yellow('none found'),
      Agents:
        found.agents.map((agent) => describeAgent(agent, found)).join(', ') ||
        colors.yellow('none found'),
    },
    colors,
  );
  const example = checks
    ? '"Fix the failing test"'
    : '"What to do" --check "COMMAND THAT MUST PASS"';
  return paragraphs(
    lines(`${colors.green('✓')} Wrote ${exact(file)}`, indent(summary)),
    lines(...advice.map((text) => colors.yellow(`! ${visibleLine(text, 1000)}`))),
    found.agents.length > 0 && howToCertify(found),
    found.agents.length > 0 ? `Next:\n  countersign run ${example}` : whatToInstall(colors),
  );
}

function howToCertify({ agents }: FoundAgents): string {
  return lines(
    `To see that an agent works here, and let Fit choose it, for at most $${evaluationBudget.usd}:`,
    ...agents.map(({ name }) => `  countersign agent certify ${name}`),
  );
}

function describeAgent({ name, provider, model }: FoundAgent, { providers }: FoundAgents): string {
  const { key, url } = providers.find((it) => it.name === provider) ?? {};
  const how = [model, url && `at ${url}`, key && `with $${key.env}`].filter(Boolean).join(' ');
  return `${name} (${visibleLine(how) || 'your own login'})`;
}

function whatToInstall(colors: Colors): string {
  const rows = Object.values(profiles).map(({ npmPackage, usual, login }) => [
    `npm install -g ${npmPackage}`,
    colors.dim(`${usual.keyVariable}${login ? ', or its own login' : ''}`),
  ]);
  return lines(
    'Next, install an agent and set its key:',
    indent(table(rows)),
    'Or set only a key, such as OPENAI_API_KEY, and the model works with no agent program.',
    'Then:\n  countersign init --force',
  );
}
