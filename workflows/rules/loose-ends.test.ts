import { expect, it } from 'vitest';
import { looseEndsOf, looseEndsOfPlaybook } from './loose-ends';

it('points out approvers who are nobody, and timers that can never fire', () => {
  const approvers = ['group:owners', 'group:onwers', 'user:Ada@example.com', 'role:admin'];
  const rule = {
    name: 'r',
    approvers,
    remind: '2d',
    escalate: { after: '1h', to: [] },
    expire: '1d',
  };

  expect(looseEndsOf({ rules: [rule] }, new Set(['group:owners', 'ada@example.com']))).toEqual([
    'The rule "r" names group:onwers, which is nobody yet.',
    'The rule "r" expires before it would remind.',
  ]);
});

it('points out the agents and connections that a Playbook names and its project lacks', () => {
  const goal = {
    agent: 'coder',
    fallback: [`\${{ inputs.spare }}`],
    reviewer: 'auto',
    team: [{ role: 'researcher', agent: 'raeder' }],
    connections: ['github', 'coder'],
  };
  const known = [
    { kind: 'agent', project: 'default', name: 'coder' },
    { kind: 'connection', project: 'other', name: 'github' },
  ];

  expect(looseEndsOfPlaybook({ name: 'p', project: 'default', goal }, known)).toEqual([
    'The Playbook "p" cannot run yet: there is no agent "raeder".',
    'The Playbook "p" cannot run yet: there is no connection "github".',
    'The Playbook "p" cannot run yet: there is no connection "coder".',
  ]);
});
