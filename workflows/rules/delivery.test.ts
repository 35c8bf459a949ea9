import fc from 'fast-check';
import { expect, it } from 'vitest';
import { advance } from './delivery-advance';
import { begin, beginAfterArena } from './delivery-start';

const work = (tree) => (tree ? { artifact: `artifact of ${tree}`, tree } : null);
const turn = (tree, more = {}) => ({
  kind: 'turn',
  status: 'completed',
  work: work(tree),
  problem: null,
  shortfall: null,
  ...more,
});
const passes = { kind: 'verified', failure: null };
const fails = { kind: 'verified', failure: 'the check fails' };
const given = (reports, terms = { agents: ['cheap', 'strong'], repairs: 1 }) =>
  reports.reduce(advance, begin(terms));

it('verifies the base, takes a turn, verifies that, and asks to adopt it', () => {
  expect(given([]).next.step).toBe('verify');
  expect(given([fails, turn('a'), passes]).next).toEqual({
    step: 'adopt',
    artifact: 'artifact of a',
  });
});

it('gives the writer its repair rounds, and then the fallback the work and rounds of its own', () => {
  expect(given([fails, turn('a'), fails])).toMatchObject({ agentIndex: 0, next: { step: 'turn' } });
  expect(given([fails, turn('a'), fails, turn('b'), fails])).toMatchObject({
    agentIndex: 1,
    repairsLeft: 1,
    work: { tree: 'b' },
  });
});

it('judges a turn once its commits have settled, and tells their results at no cost in repairs', () => {
  const terms = { agents: ['cheap', 'strong'], repairs: 1, mayCommit: true };
  const settled = (untold) => ({ kind: 'settled', untold });
  const gaveUp = turn(null, { status: 'cannot_proceed' });

  expect(given([passes, turn('a'), { kind: 'held' }], terms).next.step).toBe('commits');
  expect(given([passes, turn('a'), settled(false)], terms).next.step).toBe('verify');
  expect(given([passes, turn('a'), settled(true), gaveUp, settled(true)], terms)).toMatchObject({
    agentIndex: 0,
    repairsLeft: 1,
    turns: 2,
    next: { step: 'turn' },
  });
});

it('ends the rounds at once on an unchanged tree', () => {
  const terms = { agents: ['cheap', 'strong'], repairs: 5 };

  expect(given([fails, turn(null)], terms).agentIndex).toBe(1);
  expect(given([fails, turn('a'), fails, turn('a')], terms).agentIndex).toBe(1);
});

it('pays no fallback when nothing changed and nothing fails', () => {
  expect(given([passes, turn(null)]).next.ending.outcome).toBe('unchanged');
});

it('goes back to the step that ran out of budget', () => {
  const exhausted = { kind: 'exhausted', shortfall: { dimension: 'time', needed: 0 } };

  expect(given([fails, turn('a'), exhausted, { kind: 'granted' }]).next.step).toBe('verify');
  expect(given([fails, exhausted, { kind: 'granted' }]).next.step).toBe('turn');
});

it('with no person to ask, ends within its rounds, and offers only the work that just passed', () => {
  const move = fc.record({
    tree: fc.constantFrom(null, 'a', 'b', 'c'),
    status: fc.constantFrom('completed', 'completed', 'completed', 'failed', 'cannot_proceed'),
    problem: fc.constantFrom(null, null, 'refused'),
    passed: fc.boolean(),
  });
  const property = fc.property(
    fc.integer({ min: 1, max: 3 }),
    fc.nat(3),
    fc.infiniteStream(move),
    (count, repairs, moves) => {
      let delivery = begin({ agents: Array(count).fill('agent'), repairs });
      let verified = null;
      while (delivery.next.step === 'turn' || delivery.next.step === 'verify') {
        const { tree, passed, ...rest } = moves.next().value;
        const verifying = delivery.next.step === 'verify';
        verified = verifying && passed ? delivery.work?.artifact : null;
        delivery = advance(delivery, verifying ? (passed ? passes : fails) : turn(tree, rest));
        expect(delivery.turns).toBeLessThanOrEqual(count * (repairs + 1));
      }
      if (delivery.next.step === 'adopt') expect(delivery.next.artifact).toBe(verified);
      expect(JSON.parse(JSON.stringify(delivery))).toEqual(delivery);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
