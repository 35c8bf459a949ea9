import { fileURLToPath } from 'node:url';

export const OUTPUT_TOKENS = 1500;

/** `usd` is what a turn costs. */
export const agents = [
  {
    name: 'frugal',
    skill: 5,
    usd: 0.03,
    approach: 'Change the one expression that is wrong, and nothing around it.',
    doubt: 'It changes more than the brief asks for.',
  },
  {
    name: 'steady',
    skill: 8,
    usd: 0.11,
    approach: 'Work the value out in one place, and note the change for callers.',
    doubt: 'Nothing shows that its callers still work.',
  },
  {
    name: 'thorough',
    skill: 10,
    usd: 0.24,
    approach: 'Read each caller first, then mend the cause and guard the edge cases.',
    doubt: 'It mends the case in the test, and leaves the cause.',
  },
  {
    name: 'hasty',
    skill: 2,
    usd: 0.07,
    approach: 'Leave the function as it is, and have its callers check the result.',
    doubt: 'It will take longer than it says.',
  },
];

const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));

function agentAndProvider({ name, skill, usd, approach, doubt }, url: string) {
  const models = { scripted: { input: 0, output: (usd * 1_000_000) / OUTPUT_TOKENS } };
  return [
    { kind: 'provider', name, api: 'openai', url, models },
    {
      kind: 'agent',
      name,
      adapter: 'command',
      command: ['node', beside('agent.mjs')],
      mounts: [beside('shop.mjs')],
      env: { SKILL: String(skill), APPROACH: approach, DOUBT: doubt },
      phases: ['propose', 'challenge', 'bid', 'execute', 'review'],
      provider: name,
      model: 'scripted',
    },
  ];
}

const houseRules = {
  kind: 'policy',
  name: 'house-rules',
  rules: [
    {
      name: 'docs go straight in',
      gates: ['adopt'],
      when: 'change.paths.all(p, p.startsWith("docs/"))',
      effect: 'allow',
    },
    {
      name: 'two owners for risky work',
      gates: ['adopt'],
      when: 'goal.risk == "high"',
      effect: 'ask',
      approvers: ['group:owners'],
      quorum: 2,
      expire: '3d',
    },
  ],
};

function pipelines(advisories: string) {
  const playbook = {
    kind: 'playbook',
    name: 'sales-report',
    description: 'Reports on the week, for Monday morning',
    inputs: { week: { type: 'string', default: 'last week' } },
    triggers: [{ cron: '0 6 * * 1', timezone: 'Europe/Berlin' }],
    goal: { title: 'Sales of ${{ inputs.week }}', agent: 'steady', domain: 'report' },
  };
  const watch = {
    kind: 'watch',
    name: 'advisories',
    description: 'Advisories about the packages that the shop uses',
    sources: [{ name: 'vendor', file: advisories, record: { object: 'row.id' } }],
    score: { severity: { weight: 1, value: 'record.data.cvss / 10.0' } },
    levels: { notice: 0.5, urgent: 0.9 },
    act: { notice: { notify: 'people' }, urgent: { notify: 'people' } },
  };
  return [playbook, watch];
}

export function definitionsFor({ modelUrl, smtp, advisories, repository }) {
  return [
    ...agents.flatMap((agent) => agentAndProvider(agent, modelUrl)),
    houseRules,
    { kind: 'settings', repositories: [repository] },
    { kind: 'budget', name: 'monthly', scope: 'organization', period: 'month', usd: 200 },
    { kind: 'connection', name: 'mail', smtp },
    { kind: 'channel', name: 'people', email: {} },
    ...pipelines(advisories),
  ];
}
