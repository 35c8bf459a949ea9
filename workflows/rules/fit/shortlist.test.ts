import { expect, it } from 'vitest';
import { Agent, Phase } from '../../protocol/definitions';
import { Shortlist } from '../../protocol/fit';
import { Submission } from '../../protocol/goal';
import { filledIn, shortlistOf } from './shortlist';

const dollar = 1_000_000;

function candidate(
  name,
  { status = 'certified', phases = Phase.options, example = false, ...more } = {},
) {
  const agent = Agent.parse({
    kind: 'agent',
    name,
    adapter: 'command',
    command: ['true'],
    phases,
    example,
  });
  const certificate = { status, reason: `Its status is ${status}.` };
  return {
    agent,
    agentVersion: 'v1',
    certificate,
    obstacles: {},
    leftMicroUsd: Number.POSITIVE_INFINITY,
    ...more,
  };
}

function tally(agent, solved, usd) {
  const counts = { goals: 40, solved, weight: 40, solvedWeight: solved, priced: 40 };
  return {
    agent,
    domain: 'general',
    after: [],
    current: true,
    ...counts,
    microUsd: 40 * usd * dollar,
  };
}

const record = [tally('cheap', 30, 0.1), tally('strong', 37, 2), tally('poor', 4, 2.5)];
const three = ['poor', 'strong', 'cheap'].map((name) => candidate(name));

function choose(candidates, goal = {}, tallies = {}) {
  const submission = Submission.parse({
    kind: 'goal',
    title: 'T',
    done: { checks: [{ run: 'test' }] },
    ...goal,
  });
  const shortlist = Shortlist.parse(
    shortlistOf({
      submission,
      candidates,
      tallies: { writer: record, proposer: [], reviewer: [], ...tallies },
      worthMicroUsd: 14 * dollar,
      budgetMicroUsd: submission.budget.usd * dollar,
    }),
  );
  const [first] = shortlist.lineups;
  const why = Object.fromEntries(
    [...first.chosen, ...first.leftOut].map(({ agent, reason }) => [agent, reason]),
  );
  return { ...filledIn(submission, shortlist), first, why };
}

it('explains each choice and each exclusion', () => {
  const { agent, fallback, first, why } = choose([
    ...three,
    candidate('stale', { status: 'outdated' }),
    candidate('critic', { phases: ['review'] }),
    candidate('sample', { example: true }),
    candidate('held', { obstacles: { writer: 'It is paused.' } }),
  ]);
  expect([agent, ...fallback]).toEqual(['cheap', 'strong']);
  expect(first.chosen[0]).toMatchObject({
    inDomain: { goals: 40, solved: 30, low: 0.598 },
    microUsd: 100_000,
  });
  expect(why).toEqual({
    cheap: expect.stringMatching(/about 7\d%.*strong should solve .* should cost less/),
    strong: expect.stringContaining('that get this far'),
    poor: expect.stringContaining('After the others'),
    stale: 'It is not certified. Its status is outdated.',
    critic: 'It does not list `execute` under `phases`.',
    sample: expect.stringContaining('example'),
    held: 'It is paused.',
  });
});

it('says when there is too little data', () => {
  const { first } = choose(three, {}, { writer: [] });
  expect(first.summary).toContain('too little data');
  expect(first.chosen[0]).toMatchObject({
    chance: null,
    microUsd: null,
    reason: expect.stringContaining('try 1 of 3'),
  });
});

it('leaves out one that the budget cannot pay for, unless nobody would be left', () => {
  expect(choose(three, { budget: { usd: 1 } }).why.strong).toBe(
    'It usually costs $2.00, and the budget leaves it $1.00.',
  );
  expect(choose(three, { budget: { usd: 0.01 } })).toMatchObject({ agent: 'cheap', fallback: [] });
  expect(choose([candidate('cheap', { leftMicroUsd: 5 }), candidate('strong')]).agent).toBe(
    'strong',
  );
});

it("keeps to a Goal's own fallbacks", () => {
  expect(choose(three, { fallback: ['poor'] })).toMatchObject({
    agent: 'cheap',
    fallback: ['poor'],
  });
});

it('takes the only agent uncertified, and refuses to guess between several', () => {
  const [a, b] = ['a', 'b'].map((name) => candidate(name, { status: 'none' }));
  expect(choose([a]).agent).toBe('a');
  expect(() => choose([a, b])).toThrow(/Name one.*agent certify/);
  expect(() => choose([])).toThrow('There is no agent');
});

it('gives `reviewer: auto` the best certified reviewer outside the team', () => {
  const critics = ['lax', 'sharp'].map((name) => candidate(name, { phases: ['review'] }));
  const reviewer = [tally('lax', 20, 0.1), tally('sharp', 38, 0.2)];
  const uncertified = candidate('a', { status: 'none' });
  expect(
    choose([uncertified, ...critics, three[2]], { reviewer: 'auto' }, { reviewer }),
  ).toMatchObject({ agent: 'cheap', reviewer: 'sharp' });
});

it('keeps its last fallback back when nobody else could review', () => {
  const chosen = choose(three.slice(1), { reviewer: 'auto' });
  expect(chosen).toMatchObject({ agent: 'cheap', fallback: [], reviewer: 'strong' });
  expect(chosen.why.strong).toBe('It is kept back to review.');
});

it('keeps no certified writer back for an uncertified one', () => {
  const candidates = [candidate('cheap'), candidate('a', { status: 'failed' })];
  expect(choose(candidates, { reviewer: 'auto' })).toMatchObject({ agent: 'cheap', reviewer: 'a' });
});

it('takes the first reviewer by name if none is certified, and no member of a written-out team', () => {
  const candidates = ['e', 'd', 'c', 'b', 'a'].map((name) => candidate(name, { status: 'none' }));
  const goal = { agent: 'a', reviewer: 'auto' };
  expect(choose(candidates, goal).reviewer).toBe('b');
  const team = [{ role: 'scout', agent: 'b', fallback: ['c'] }];
  expect(choose(candidates, { ...goal, team }).reviewer).toBe('d');
});

it('seats three proposers, or two on a small budget, and one of them a newcomer', () => {
  const four = [...three, candidate('new')];
  const seats = (goal, candidates = four) =>
    choose(candidates, { arena: {}, ...goal }, { proposer: record }).arena.agents;
  expect(seats({})).toEqual(['new', 'strong', 'cheap']);
  expect(seats({ budget: { usd: 3 } }, three).sort()).toEqual(['cheap', 'strong']);
  expect(() => seats({}, [three[0], candidate('a', { status: 'failed' })])).toThrow(
    'only "poor" is',
  );
});

it('seats at least one proposer that can carry out a Proposal', () => {
  const thinkers = ['a', 'b', 'c'].map((name) => candidate(name, { phases: ['propose'] }));
  expect(choose([...thinkers, three[0]], { arena: {} }).arena.agents).toEqual(['a', 'b', 'poor']);
});
