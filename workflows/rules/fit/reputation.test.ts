import { describe, expect, it } from 'vitest';
import { reputationFrom } from './reputation';

const turn = (number, agent, more = {}) => ({
  number,
  agent,
  duty: { kind: 'write' },
  status: 'completed',
  attempts: 1,
  metered: true,
  program: null,
  problem: null,
  shortfall: null,
  artifact: `work-${number}`,
  ...more,
});
const check = (artifact, passed) => ({
  source: 'verifier',
  level: 'reproduced',
  kind: 'check',
  artifact,
  passed,
  run: {},
});
const claim = { source: 'a', level: 'declared', kind: 'summary', artifact: 'work-1', passed: true };
const byRule = (kind, status) => ({ kind, status, votes: [], override: null });
const byPerson = (kind, status) => ({
  ...byRule(kind, status),
  votes: [{ verb: status === 'approved' ? 'approve' : 'reject' }],
});

function receipt(more = {}) {
  const none = { proposals: [], handoffs: [], reviews: [], absent: [], faults: [], costs: [] };
  return {
    ...none,
    ledger: { links: [] },
    number: 1,
    outcome: 'adopted',
    goal: { id: 'goal_1', project: 'p', domain: 'code' },
    agents: [{ name: 'a', digest: 'sha256:a', adapter: 'command', model: 'small' }],
    turns: [turn(1, 'a')],
    artifact: { digest: 'work-1', agent: 'a' },
    evidence: [check(null, false), claim, check('work-1', true)],
    decisions: [byRule('adopt', 'approved')],
    ...more,
  };
}

const told = (...receipts) =>
  reputationFrom(receipts)
    .filter(({ stands }) => stands)
    .map(
      ({ agent, role, positive, cause, level }) =>
        `${agent} ${role} ${positive ? '+' : '-'}${cause} ${level}`,
    );

const failed = {
  outcome: 'failed',
  decisions: [],
  evidence: [check(null, false), claim, check('work-1', false)],
};
const stopped = (status, more = {}) => ({
  ...failed,
  evidence: [check(null, false)],
  turns: [turn(1, 'a', { status, artifact: null, ...more })],
});
const fault = (blame, number) => ({ faults: [{ blame, turn: number }] });
const story = (...types) => ({ ledger: { links: types.map((type) => ({ type })) } });

describe('a writer', () => {
  it.each([
    ['passes its checks', {}, '+checks_passed reproduced'],
    [
      'passes checks that passed before',
      { evidence: [check(null, true), check('work-1', true)] },
      '+checks_passed observed',
    ],
    ['is approved', { decisions: [byPerson('adopt', 'approved')] }, '+approved accepted'],
    [
      'is approved, and the push fails',
      { outcome: 'failed', decisions: [byPerson('adopt', 'approved')] },
      '+approved accepted',
    ],
    [
      'is rejected',
      { outcome: 'rejected', decisions: [byPerson('adopt', 'rejected')] },
      '-rejected accepted',
    ],
    [
      'passes, and nobody votes',
      { outcome: 'expired', decisions: [byRule('adopt', 'expired')] },
      '+checks_passed reproduced',
    ],
    ['claims success and fails its checks', failed, '-checks_failed reproduced'],
    ['claims success and changes nothing', stopped('completed'), '-delivered_nothing observed'],
    ['crashes', { ...stopped('failed'), ...fault('agent', 1) }, '-broke_down observed'],
    ['gives up', { ...stopped('cannot_proceed'), outcome: 'abstained' }, '-gave_up observed'],
    [
      'spends its share',
      stopped('exhausted', { shortfall: { scope: { name: 'member' } } }),
      '-overspent observed',
    ],
    [
      'fails after we got over a setback',
      { ...failed, ...fault('system', null), ...story('fault.recorded', 'tree.verified') },
      '-checks_failed reproduced',
    ],
    ['passes after our crash', fault('system', 1), '+checks_passed reproduced'],
  ])('that %s', (_what, more, event) => {
    expect(told(receipt(more))).toEqual([`a writer ${event}`]);
  });

  it.each([
    ['its own claim', { evidence: [claim] }],
    ['a Goal that needed no change', { ...stopped('completed'), outcome: 'unchanged' }],
    ['a cancel in its turn', { ...stopped('cancelled'), outcome: 'cancelled' }],
    ['a cancel at the gate', { outcome: 'cancelled', decisions: [byRule('adopt', 'cancelled')] }],
    ['a cancel with repairs left', { ...failed, outcome: 'cancelled' }],
    ['our crash in its turn', { ...stopped('cancelled'), ...fault('system', 1) }],
    [
      'our crash in its repair',
      {
        ...failed,
        turns: [turn(1, 'a'), turn(2, 'a', { status: 'cancelled' })],
        ...fault('system', 2),
      },
    ],
    ['our failure to verify', { ...failed, evidence: [check(null, false)] }],
    [
      'our failure between turns',
      { ...failed, ...fault('system', null), ...story('tree.verified', 'fault.recorded') },
    ],
    [
      'a wider budget',
      {
        ...stopped('exhausted', { shortfall: { scope: { name: 'organization' } } }),
        outcome: 'rejected',
        decisions: [byPerson('budget', 'rejected')],
      },
    ],
  ])('is not moved by %s', (_what, more) => {
    expect(told(receipt(more))).toEqual([]);
  });

  it('that took over is kept apart, and each has its own cost', () => {
    const events = reputationFrom([
      receipt({
        turns: [turn(1, 'a'), turn(2, 'a'), turn(3, 'b', { metered: false })],
        artifact: { digest: 'work-3', agent: 'b' },
        evidence: [check(null, false), check('work-2', false), check('work-3', true)],
        costs: [1, 2].map((number) => ({ turn: number, microUsd: number * 10 })),
      }),
    ]);
    expect(events).toMatchObject([
      {
        agent: 'a',
        positive: false,
        after: [],
        microUsd: 30,
        model: 'small',
        definition: 'sha256:a',
      },
      { agent: 'b', positive: true, after: ['a'], microUsd: null },
    ]);
  });
});

describe('a team and its reviewer', () => {
  const first = receipt({
    turns: [
      turn(1, 'a'),
      turn(2, 'scout', { duty: { kind: 'assist' } }),
      turn(3, 'critic', { duty: { kind: 'review' } }),
    ],
    handoffs: [{ agent: 'scout' }],
    reviews: [{ agent: 'critic', artifact: 'work-1', verdict: 'pass' }],
  });
  const then = (...outcomes) => [
    first,
    ...outcomes.map((outcome, at) => ({ number: at + 2, outcome })),
  ];
  const all = (event) => [`a writer ${event}`, `scout member ${event}`, `a + scout team ${event}`];

  it('share the verdict, and a review counts only once people have spoken', () => {
    expect(told(first)).toEqual(all('+checks_passed reproduced'));
    expect(told(...then('merged'))).toEqual([
      ...all('+merged accepted'),
      'critic reviewer +upheld accepted',
    ]);
  });

  it.each([
    [['reverted'], 'reverted'],
    [['partial'], 'reverted'],
    [['closed'], 'closed'],
    [['merged', 'reverted'], 'reverted'],
    [['closed', 'merged'], 'closed'],
  ])('are judged again by %j', (outcomes, cause) => {
    expect(told(...then(...outcomes))).toEqual([
      ...all(`-${cause} accepted`),
      'critic reviewer -overruled accepted',
    ]);
  });

  it('keep their standing when a revert is refused', () => {
    expect(told(...then('rejected'))).toEqual(told(first));
  });
});

it('judges proposers by their trials, or else by whom people chose', () => {
  const proposing = (number, agent, more = {}) =>
    turn(number, agent, { duty: { kind: 'propose' }, ...more });
  const arena = {
    turns: [
      proposing(1, 'a'),
      proposing(2, 'b'),
      proposing(3, 'slow', { status: 'cancelled' }),
      proposing(4, 'queued', { status: 'cancelled', attempts: 0 }),
    ],
    absent: ['slow', 'queued'].map((agent) => ({ agent, barrier: 'propose', cause: 'late' })),
    proposals: [
      { agent: 'a', selected: true, trial: 'work-1' },
      { agent: 'b', selected: false, trial: null },
    ],
  };
  const [a, slow] = [
    'a proposer +checks_passed reproduced',
    'slow proposer -delivered_nothing observed',
  ];
  const selectedBy = (who) =>
    told(
      receipt({ ...arena, decisions: [who('select', 'approved'), byRule('adopt', 'approved')] }),
    );
  expect(selectedBy(byRule)).toEqual(['a writer +checks_passed reproduced', a, slow]);
  expect(selectedBy(byPerson)).toContain('b proposer -passed_over observed');
});
