import { fileURLToPath } from 'node:url';
import { arenaScript, everyPhase, say } from '../harness/arena-agents';
import { scriptedPrice } from '../harness/scripted-model';
import type { FarSides } from './far-sides';

/** One kind of Goal, and what people do about it. They approve and answer all else. */
export interface Shape {
  name: string;
  goal(job: string): object;
  /** What people do at its first `adopt` gate. */
  atAdopt?: 'reject' | 'revise' | 'cancel';
  thenRevert?: boolean;
  /** A rule approves it, and no person. */
  allowed?: boolean;
  outcomes: string[];
}

export const SPENDER_LIMIT_USD = 2;

const here = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const callModel = (times: number) =>
  `node -e 'for (let i = 0; i < ${times}; i++) fetch(process.env.COUNTERSIGN_MODEL_URL + "/chat/completions", {
    method: "POST",
    headers: { authorization: "Bearer " + process.env.COUNTERSIGN_TURN_TOKEN },
    body: JSON.stringify({ model: "small", max_tokens: 4000, messages: [{ role: "user", content: process.argv[1] }] }),
  }).then(async (reply) => { await reply.text(); if (!reply.ok) process.exitCode = 1; })' "$job"`;

/** `straggler` is a command that each agent leaves running. */
export function definitionsFor(far: FarSides, straggler: string): object[] {
  const before = `{ job=$(printf %s "$input" | grep -o 'job[0-9]*x' | head -1); setsid ${straggler} > /dev/null 2>&1 & }`;
  const write = 'echo done >> "$job.txt"';
  const agent = (name: string, phases: object, more = {}) => {
    const command = ['sh', '-c', arenaScript({ before, ...phases })];
    return { kind: 'agent', name, adapter: 'command', command, ...more };
  };
  const metered = { provider: 'local', model: 'small' };
  const claims = ['A', 'B'].map((proposal) => ({ role: 'researcher', proposal }));
  const asks = `case $input in *Blue*) ${write} ;; *) ${say({ question: 'Which colour?' })} ;; esac`;
  const rule = { name: 'chores', gates: ['adopt'], when: 'goal.domain == "chore"' };
  const guarded = { name: 'guarded', gates: ['submit'], when: 'goal.domain == "guarded"' };
  return [
    {
      kind: 'provider',
      name: 'local',
      api: 'openai',
      url: far.model.urlFor('openai'),
      models: { small: scriptedPrice },
    },
    agent('writer', { execute: `${callModel(1)} && ${write}` }, metered),
    agent('spender', { execute: `${callModel(12)} && ${write}` }, metered),
    agent('asker', { execute: asks }),
    agent('idler', { execute: 'exit 1' }),
    agent('first', { execute: write, bid: say({ claims }) }, everyPhase),
    agent('second', { execute: write, bid: say({ claims }) }, everyPhase),
    { ...agent('critic', {}), command: ['sh', '-c', say({ verdict: 'pass' })], phases: ['review'] },
    committer(far.bankUrl),
    { kind: 'connection', name: 'bank', http: { url: far.bankUrl } },
    { kind: 'connection', name: 'mail', smtp: far.mail.smtp },
    {
      kind: 'budget',
      name: 'cap',
      scope: 'agent:spender',
      period: 'month',
      usd: SPENDER_LIMIT_USD,
    },
    {
      kind: 'policy',
      name: 'house',
      rules: [
        { ...rule, effect: 'allow' },
        { ...guarded, effect: 'ask', selfApproval: true },
      ],
    },
    {
      kind: 'channel',
      name: 'ops',
      webhook: { url: far.receiver.url, secret: { env: 'HOOK_SECRET' } },
      events: ['service.paused'],
    },
    {
      kind: 'watch',
      name: 'risks',
      sources: [
        {
          name: 'vendor',
          http: { url: far.source.url, items: 'body.items', next: 'body.next' },
          record: { object: 'row.id' },
        },
      ],
      score: { risk: { weight: 1, value: 'record.data.risk' } },
      levels: { notice: 0.5, urgent: 0.9 },
      act: { urgent: { notify: 'ops' } },
    },
  ];
}

/** It commits a call through the kernel, unless its Capsule says that it has. */
function committer(bankUrl: string): object {
  const STEPS = `(results) => {
    globalThis.told ??= JSON.parse(process.getBuiltinModule('fs').readFileSync(0)).capsule;
    const answer = ['answer', { summary: 'Paid.' }];
    if (told.commits.length > 0) return [answer][results.length];
    const input = { method: 'POST', url: '${bankUrl}/' + told.goal.title };
    return [
      ['describe', { ids: ['http.call'] }],
      ['validate', { steps: [{ capability: 'http.call', input }] }],
      ['commit', { plan: results[1]?.plan, token: results[1]?.token }],
      answer,
    ][results.length];
  }`;
  return {
    kind: 'agent',
    name: 'committer',
    adapter: 'command',
    command: ['node', here('test/harness/mcp-agent.mjs')],
    mounts: [here('node_modules')],
    env: { STEPS },
  };
}

export function shapesFor({ gitUrl, bankUrl }: FarSides): Shape[] {
  const plain = (job: string, more = {}) => ({
    agent: 'writer',
    workspace: { git: gitUrl },
    done: { checks: [{ run: `test -s ${job}.txt` }] },
    ...more,
  });
  const paying = (job: string, more = {}) => {
    const call = { capability: 'http.call', with: { method: 'POST', url: `${bankUrl}/${job}` } };
    return plain(job, { connections: ['bank'], adopt: [call], ...more });
  };
  const mailing = (job: string) => {
    const mail = { capability: 'email.send', with: { to: 'team@example.com', file: `${job}.txt` } };
    return plain(job, { workspace: undefined, connections: ['mail'], adopt: [mail] });
  };
  const merging = (job: string) =>
    plain(job, { domain: 'chore', adopt: [{ capability: 'git.merge', with: { branch: 'main' } }] });
  const arena = { agent: undefined, arena: { agents: ['first', 'second'] }, reviewer: 'critic' };
  const outcomes = ['adopted'];
  return [
    { name: 'call', goal: paying, outcomes },
    { name: 'branch', goal: (job) => plain(job, { domain: 'guarded' }), outcomes },
    {
      name: 'overspend',
      goal: (job) => paying(job, { agent: 'spender', budget: { usd: 0.2 } }),
      outcomes: ['failed', 'rejected', 'expired'],
    },
    { name: 'rejected', goal: paying, atAdopt: 'reject', outcomes: ['rejected'] },
    { name: 'mail', goal: mailing, outcomes },
    { name: 'merge by rule', goal: merging, allowed: true, outcomes },
    { name: 'question', goal: (job) => paying(job, { agent: 'asker' }), outcomes },
    { name: 'arena, team and reviewer', goal: (job) => paying(job, arena), outcomes },
    { name: 'cancelled', goal: paying, atAdopt: 'cancel', outcomes: ['cancelled'] },
    {
      name: 'fallback and revision',
      goal: (job) => plain(job, { agent: 'idler', fallback: ['writer'], repairs: 0 }),
      atAdopt: 'revise',
      outcomes,
    },
    { name: 'reverted', goal: plain, thenRevert: true, outcomes },
    {
      name: "agent's own plan",
      goal: () => ({ agent: 'committer', connections: ['bank'], capabilities: ['http.call'] }),
      outcomes,
    },
  ];
}
