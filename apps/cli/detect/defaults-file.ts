import { stringify } from 'yaml';
import { lines } from '../render/layout';
import type { FoundAgent, FoundAgents, FoundProvider } from './agents';
import type { Project } from './probe';

const header = `# Defaults for \`countersign run "TITLE"\` in this repository. It holds no secrets.
# After changing a provider or an agent: countersign apply countersign.yaml`;

const exampleAgent = `# No agent was found. Install one, set its key, and run: countersign init --force
# Or describe your own; any program can be one:
#
# kind: agent
# name: formatter
# adapter: command
# command: [npx, prettier, --write, .]
# ---`;

/** The text of countersign.yaml. `project` is `null` outside a repository. */
export function defaultsFile(project: Project | null, { providers, agents }: FoundAgents): string {
  const goal = lines(agents.length === 0 && exampleAgent, goalDocument(project, agents));
  const documents = [...providers.map(providerDocument), ...agents.map(agentDocument), goal];
  return `${header}\n\n${documents.join('\n---\n')}\n`;
}

function scalar(text: string): string {
  return stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd();
}

function providerDocument({ key, ...provider }: FoundProvider): string {
  return lines(
    stringify(provider).trimEnd(),
    key && `key: { env: ${key.env} } # read where the service runs; agents never see it`,
    provider.url &&
      '# A model that is not well known needs its price, in dollars a million tokens:',
    provider.url && '# models: { my-model: { input: 3, output: 15 } }',
  );
}

function agentDocument(agent: FoundAgent): string {
  return stringify(agent)
    .trimEnd()
    .replace(
      /^adapter: model$/m,
      '$& # no agent program: it searches, reads, edits and runs the checks',
    )
    .replace(/^login: own$/m, '$& # your subscription: bound by time and turns, not by dollars');
}

function goalDocument(project: Project | null, [first, ...others]: FoundAgent[]): string {
  return lines(
    'kind: goal',
    'title: Make the checks pass # `run "TITLE"` gives its own',
    first && `agent: ${first.name}`,
    others[0] && `# fallback: [${others[0].name}] # takes over when the checks keep failing`,
    project
      ? workspaceFields(project)
      : '# No repository here, so agents start in an empty folder.',
    checkFields(project?.checks ?? []),
    'budget: { usd: 5, time: 1h }',
  );
}

function workspaceFields({ setup, hosts, advice }: Project): string {
  return lines(
    'workspace:',
    '  git: .',
    setup
      ? `  setup: ${scalar(setup)}`
      : '  # setup: make install # runs before agents and before checks',
    ...advice.map((text) => `  # ${text}`),
    hosts.length > 0
      ? `  network: [${hosts.map((host) => JSON.stringify(host)).join(', ')}] # for setup and agents; checks reach nothing`
      : '  # network: [packages.example.com] # for setup and agents; checks reach nothing',
    '  # write: ["src/**"] # the only paths that may change',
  );
}

function checkFields(checks: string[]): string {
  if (checks.length === 0) {
    return lines(
      '# No tests were found. Add commands that must pass:',
      '# done:',
      '#   checks:',
      '#     - run: make test',
    );
  }
  return lines(
    'done:',
    '  checks: # Countersign runs these itself',
    ...checks.map((run) => `    - run: ${scalar(run)}`),
  );
}
