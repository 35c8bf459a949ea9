import { policies } from '@countersign/test/bench/fit/policies';
import { randomFrom } from '@countersign/test/bench/fit/random';
import { describe, expect, it } from 'vitest';
import { orderOf, TRYOUTS } from './order';
import { sampleOf } from './sample';

const dollar = 1_000_000;

function tally(agent, solved, goals, usd, more = {}) {
  const counts = { goals, solved, weight: goals, solvedWeight: solved };
  const cost = { priced: goals, microUsd: usd * goals * dollar };
  return { agent, domain: 'code', after: [], current: true, ...counts, ...cost, ...more };
}

const record = [
  tally('cheap', 70, 100, 0.1),
  tally('strong', 90, 100, 2),
  tally('poor', 20, 100, 3),
];

function ask(more = {}) {
  const question = { agents: ['poor', 'strong', 'cheap'], tallies: record, domain: 'code' };
  const terms = { worthMicroUsd: 14 * dollar, budgetMicroUsd: 50 * dollar };
  return orderOf({ ...question, ...terms, verified: true, explores: true, ...more });
}

describe('the order', () => {
  it('starts cheap, escalates, and leaves out one that is not worth its cost', () => {
    expect(ask().agents).toEqual(['cheap', 'strong']);
  });

  it('follows what a solved Goal is worth', () => {
    expect(ask({ worthMicroUsd: dollar }).agents).toEqual(['cheap']);
    expect(ask({ worthMicroUsd: 500 * dollar }).agents[0]).toBe('strong');
  });

  it('starts with the best on its own when no check would show a failure', () => {
    expect(ask({ verified: false }).agents[0]).toBe('strong');
  });

  it('plans no more than the budget would pay for', () => {
    expect(ask({ budgetMicroUsd: dollar, worthMicroUsd: 500 * dollar }).agents).toEqual(['cheap']);
  });

  it('lends a record to a new domain, until that domain says otherwise', () => {
    expect(ask({ domain: 'prose' }).agents[0]).toBe('cheap');
    const prose = [
      tally('cheap', 1, 30, 0.5, { domain: 'prose' }),
      tally('strong', 27, 30, 2, { domain: 'prose' }),
    ];
    const tallies = [...record, ...prose];
    expect(ask({ domain: 'prose', tallies }).agents[0]).toBe('strong');
    expect(ask({ tallies }).agents[0]).toBe('cheap');
  });

  it('drops a fallback that fails wherever the first choice did', () => {
    const tallies = [...record, tally('strong', 1, 60, 2, { after: ['cheap'] })];
    expect(ask({ tallies, agents: ['cheap', 'strong'] }).agents).not.toEqual(['cheap', 'strong']);
  });

  it('tries a fallback a few times before it leaves a first choice alone', () => {
    const question = { agents: ['cheap', 'strong'], worthMicroUsd: 3 * dollar };
    expect(ask(question)).toMatchObject({ agents: ['cheap', 'strong'], trialFallback: true });
    const tallies = [...record, tally('strong', 0, TRYOUTS, 2, { after: ['cheap'] })];
    expect(ask({ ...question, tallies }).agents).toEqual(['cheap']);
  });

  it('takes the cheaper of two that never fail, however little it has been tried', () => {
    const tallies = [tally('cheap', 3, 3, 0.001), tally('strong', 40, 40, 0.01)];
    expect(ask({ tallies, agents: ['strong', 'cheap'] }).agents[0]).toBe('cheap');
  });

  it('lets a newcomer or a new version go first a few times, but not at high risk', () => {
    const agents = ['cheap', 'strong', 'new'];
    const tried = (times) => [
      ...record,
      tally('new', 0, times, 1),
      tally('new', 0, 500, 1, { current: false }),
    ];
    expect(ask({ agents })).toMatchObject({ agents: ['new', 'cheap', 'strong'], tryout: true });
    expect(ask({ agents, tallies: tried(TRYOUTS - 1) }).agents[0]).toBe('new');
    expect(ask({ agents, tallies: tried(TRYOUTS) }).agents[0]).toBe('cheap');
    expect(ask({ agents, explores: false }).agents[0]).toBe('cheap');
  });

  it('is sound for any record, and does not depend on names', () => {
    const random = randomFrom('orders');
    const below = (most) => Math.floor(random() * most);
    for (let round = 0; round < 100; round++) {
      const agents = Array.from({ length: 1 + below(12) }, (_, index) => `a${index}`);
      const tallies = Array.from({ length: below(30) }, () => {
        const [agent, ...others] = agents.toSorted(() => random() - 0.5);
        const goals = 1 + below(10 ** below(5));
        const solved = [0, goals, below(goals)][below(3)];
        const place = {
          domain: `d${below(3)}`,
          after: others.slice(0, below(6)),
          current: random() < 0.8,
        };
        return tally(agent, solved, goals, below(3) * 10 ** (below(6) - 4), place);
      });
      const question = { agents, tallies, domain: 'd0', budgetMicroUsd: below(8) * dollar };
      const order = ask(question);
      expect(order.agents.length).toBeGreaterThan(0);
      expect([...new Set(order.agents)].filter((name) => agents.includes(name))).toEqual(
        order.agents.slice(0, 4),
      );
      const estimate = order.estimator(agents[0], 'd0', 1);
      expect(estimate.chance(0.5, 0) + estimate.microUsd(0.5)).toBeLessThan(
        Number.POSITIVE_INFINITY,
      );

      const alias = (name) => `z${99 - agents.indexOf(name)}`;
      const renamed = tallies.map((each) => ({
        ...each,
        agent: alias(each.agent),
        after: each.after.map(alias),
      }));
      expect(ask({ ...question, agents: agents.map(alias), tallies: renamed }).agents).toEqual(
        order.agents.map(alias),
      );
    }
  });

  it('mostly finds the right one of three within thirty Goals, from a cold start', () => {
    const truth = { poor: [0.25, 0.9], cheap: [0.85, 0.05], strong: [0.97, 3] };
    let right = 0;
    for (let seed = 0; seed < 40; seed++) {
      const random = randomFrom(`cold/${seed}`);
      const fit = policies.fit({ agents: Object.keys(truth), worthMicroUsd: 14 * dollar, random });
      for (let goal = 0; goal < 30; goal++) {
        const [order, hardness] = [fit.choose('code'), random()];
        order.some((agent, position) => {
          const [skill, usd] = truth[agent];
          const after = order.slice(0, position);
          fit.learn({
            agent,
            domain: 'code',
            after,
            passed: hardness < skill,
            microUsd: usd * dollar,
          });
          return hardness < skill;
        });
      }
      right += Number(fit.choose('code').slice(0, 2).join() === 'cheap,strong');
    }
    expect(right).toBeGreaterThanOrEqual(36);
  });
});

it("gives Wilson's interval", () => {
  expect(sampleOf([tally('a', 8, 10, 0)])).toEqual({
    goals: 10,
    solved: 8,
    low: 0.49,
    high: 0.943,
  });
  expect(sampleOf([tally('a', 0, 3, 0)])).toMatchObject({ low: 0, high: 0.562 });
  expect(sampleOf([])).toMatchObject({ low: 0, high: 1 });
});
