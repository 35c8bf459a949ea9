import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { advance } from './delivery-advance';
import { begin, beginAfterArena } from './delivery-start';
import { afterMember, startNext } from './team';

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

const ownShare = { dimension: 'usd', needed: 1, scope: { name: 'member', text: 'Spent.' } };
const adopting = (tree) => ({ step: 'adopt', artifact: `artifact of ${tree}` });

describe('with a reviewer', () => {
  const terms = { agents: ['cheap', 'strong'], repairs: 1, reviewer: 'critic' };
  const says = (verdict) => turn(null, { verdict });
  const reviewing = (...more) => given([fails, turn('a'), passes, ...more], terms);

  it('reviews only what passed, and a repair again', () => {
    expect(given([fails, turn('a'), fails], terms).next.step).toBe('turn');
    expect(reviewing().next).toEqual({ step: 'review', reviewer: 'critic', work: work('a') });
    expect(reviewing(says('pass')).next).toEqual(adopting('a'));
    expect(reviewing(says('fail'))).toMatchObject({ repairsLeft: 0, turns: 2, work: work('a') });
    expect(reviewing(says('fail'), turn('b'), passes).next.work).toEqual(work('b'));
    expect(reviewing(says('fail'), turn('b'), passes, says('fail')).next).toEqual(adopting('b'));
  });

  it.each([
    ['changes nothing', [turn('a')]],
    ['takes its change back', [turn(null)]],
    ['breaks the checks', [turn('b'), fails]],
    ['crashes', [turn('a', { status: 'failed' })]],
    ['declines', [turn('b', { status: 'cannot_proceed' })]],
    ['has spent its share', [{ kind: 'exhausted', shortfall: ownShare }]],
  ])('offers the work that it failed when the writer then %s', (_, reports) => {
    expect(reviewing(says('fail'), ...reports)).toMatchObject({
      agentIndex: 0,
      work: work('a'),
      next: adopting('a'),
    });
  });

  it.each([
    turn(null, { status: 'failed' }),
    turn(null, { status: 'cannot_proceed' }),
    turn(null, { status: 'exhausted', shortfall: ownShare }),
    { kind: 'exhausted', shortfall: ownShare },
  ])('offers the work unreviewed when no verdict comes: %#', (report) => {
    expect(reviewing(report)).toMatchObject({ reviewed: [], repairsLeft: 1, next: adopting('a') });
  });

  it('goes back to the review after a question, a pause or a raise', () => {
    const granted = { kind: 'granted' };
    const asked = turn(null, { status: 'needs_input' });
    const short = { kind: 'exhausted', shortfall: { dimension: 'turns', needed: 1 } };

    expect(reviewing(asked).next).toMatchObject({ step: 'question', turn: 2 });
    expect(reviewing(short).next.step).toBe('budget');
    for (const reports of [
      [asked, granted],
      [short, granted],
      [turn(null, { status: 'paused' })],
    ]) {
      expect(reviewing(...reports).next).toEqual(reviewing().next);
    }
  });

  it('reviews a revision, but never the same tree twice', () => {
    const revised = (tree) => reviewing(says('pass'), { kind: 'revise' }, turn(tree), passes).next;

    expect(revised('b').step).toBe('review');
    expect(revised('a')).toEqual(adopting('a'));
  });

  it('always ends at the approver, with verified work, once any work has passed', () => {
    const move = fc.record({
      tree: fc.constantFrom(null, 'a', 'b', 'c'),
      status: fc.constantFrom('completed', 'completed', 'completed', 'failed', 'cannot_proceed'),
      passed: fc.boolean(),
      verdict: fc.constantFrom('fail', 'fail', 'pass', undefined),
    });
    const property = fc.property(fc.nat(4), fc.infiniteStream(move), (repairs, moves) => {
      let delivery = given([fails], { ...terms, repairs });
      const [verified, reviewed] = [[], []];
      while (delivery.next.step !== 'adopt' && delivery.next.step !== 'end') {
        const { tree, status, passed, verdict } = moves.next().value;
        const { step } = delivery.next;
        if (step === 'verify' && passed) verified.push(delivery.work.artifact);
        if (step === 'review') reviewed.push(delivery.work.tree);
        const reports = { turn: turn(tree, { status }), verify: passed ? passes : fails };
        delivery = advance(delivery, reports[step] ?? says(verdict));
      }
      expect(new Set(reviewed).size).toBe(reviewed.length);
      if (verified.length > 0) expect(verified).toContain(delivery.next.artifact);
      else expect(delivery.next.step).toBe('end');
    });
    fc.assert(property, { seed: 2, numRuns: 300 });
  });
});

describe('after an arena', () => {
  const trial = (more) => ({ work: work('a'), verified: true, failure: null, ...more });
  const selected = (selection, terms = {}) =>
    beginAfterArena(
      { agents: ['x', 'y', 'z'], repairs: 2, ...terms },
      { turns: 6, baseFailure: null, selection: { agents: ['y'], members: [], ...selection } },
    );

  it('pays for no further turn or verification of a trial that passed', () => {
    expect(selected({ trial: trial() }).next).toEqual(adopting('a'));
    expect(selected({ trial: trial() }, { reviewer: 'critic' }).next.step).toBe('review');
  });

  it('verifies a trial that was not, and has the writer start when there is none', () => {
    expect(selected({ trial: trial({ verified: false }) }).next.step).toBe('verify');
    expect(selected({ trial: null })).toMatchObject({
      terms: { agents: ['y'] },
      turns: 6,
      work: null,
      next: { step: 'turn' },
    });
  });

  it('gives a trial that failed to its writer as a repair, even with no rounds', () => {
    const failed = { trial: trial({ failure: 'the check fails' }) };

    expect(selected(failed)).toMatchObject({ repairsLeft: 1, work: work('a') });
    expect(selected(failed, { repairs: 0 }).next.step).toBe('turn');
    expect(advance(selected(failed), turn('a')).next.ending.reason).toBe(
      'y made no further change, and the check fails.',
    );
  });

  it('has the members work first, and the writer start from the trial', () => {
    const members = [{ role: 'tester', agents: ['z'], dependsOn: [] }];
    const delivery = selected({ trial: trial(), members });
    const { team, turn: taken } = startNext(delivery.next.team);
    const ended = afterMember(team, taken, turn(null));

    expect(advance(delivery, { kind: 'team', team: ended })).toMatchObject({
      turns: 7,
      work: work('a'),
      next: { step: 'turn' },
    });
  });
});
