import type { AgentRequest, AgentResult } from '@countersign/activities/agents/adapter';
import { createAgents } from '@countersign/activities/agents/create-agents';
import type { Kernel } from '@countersign/activities/kernel/kernel';
import { ProposeAnswer } from '@countersign/workflows/protocol/answers';
import type { Capsule } from '@countersign/workflows/protocol/capsule';
import { Agent } from '@countersign/workflows/protocol/definitions';
import type { Bench } from './sandbox-bench';

export const capsule: Capsule = {
  version: 1,
  goal: {
    id: 'goal_1',
    title: 'Fix the sum',
    brief: 'It subtracts.',
    constraints: ['No new dependency'],
    domain: 'bugfix',
    risk: 'low',
    checks: [{ name: 'tests', run: 'node --test', expect: 'pass [1-9]' }],
    prefer: [],
  },
  turn: 1,
  role: 'writer',
  grant: { write: null, hosts: [], capabilities: [] },
  budgetLeft: { usd: 5, timeMs: 3_600_000 },
  attachments: [],
  changedPaths: [],
  progress: [],
  failures: [],
  comments: [],
  commits: [],
  cut: [],
};

/** As a Capsule shows one. */
export const proposal = {
  ...ProposeAnswer.parse({ approach: 'Use a plus', risks: ['Overflow'] }),
  id: 'A',
  trial: { diff: '-a - b\n+a + b', checks: [{ name: 'tests', verdict: 'passed' }] },
  challenges: [{ kind: 'counterexample', about: 'the plus', claim: 'Strings are joined' }],
};

/** For the adapters that only pass on the kernel's address. */
const noKernel: Kernel = {
  tools: [],
  call: () => Promise.reject(new Error('This turn has no kernel')),
  callAll: () => Promise.reject(new Error('This turn has no kernel')),
  answer: () => null,
  noteToolList() {},
  close: async () => {},
};

export function agentWith(fields: object): Agent {
  return Agent.parse({ kind: 'agent', name: 'helper', ...fields });
}

/** One turn in a real sandbox, with what the adapter reported along the way. */
export async function takeTurn(
  bench: Bench,
  fields: object,
  more?: Partial<AgentRequest>,
): Promise<AgentResult & { lines: string[]; secrets: string[] }> {
  const lines: string[] = [];
  const secrets: string[] = [];
  const result = await createAgents(bench).run({
    agent: agentWith(fields),
    phase: 'execute',
    capsule,
    sandbox: await bench.open(),
    home: bench.home,
    env: {},
    token: 'turn-token',
    models: null,
    kernel: noKernel,
    mcpUrl: 'http://127.0.0.1:1/mcp',
    onSecret: (secret) => secrets.push(secret),
    onActivity: (line) => lines.push(line),
    signal: new AbortController().signal,
    ...more,
  });
  return { ...result, lines, secrets };
}
