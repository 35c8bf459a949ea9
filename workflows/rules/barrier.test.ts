import { describe, expect, it } from 'vitest';
import { ProposeAnswer } from '../protocol/answers';
import { whyBarred } from './barrier';
import { absenteesAt } from './barrier-absence';
import { lettersOf, publicationAt } from './barrier-publication';
import { assignChallenges, seatsAt } from './barrier-seats';
import { standingsAt, suspensionOf } from './barrier-standing';

const names = ['ann', 'bob', 'cyd'];
const orders = names.flatMap((first) => {
  const rest = names.filter((name) => name !== first);
  return [rest, rest.toReversed()].map((others) => [first, ...others]);
});
const digestOf = (value) =>
  [...JSON.stringify(value)]
    .reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16_777_619) >>> 0, 1)
    .toString(16);
const deadlineAt = '2030-01-01T00:00:00.000Z';
const propose = { kind: 'propose', round: 1 };

const goalOf = (agents, trial = false, phases = {}) => ({
  submission: { arena: { agents, trial } },
  roster: [...agents, 'reviewer'].map((name) => ({
    agent: { name, adapter: 'model', phases: phases[name] },
    digest: name,
  })),
});
const barrierOf = (agents, more = {}) => ({
  ...propose,
  seats: agents.map((agent) => ({ agent, proposals: [] })),
  deadlineAt,
  ...more,
});
const turn = (agent, more = {}) => [
  'turn.ended',
  {
    ...{ agent, number: 1, duty: propose, status: 'completed', attempts: 1 },
    ...{ answer: null, shortfall: null, problem: null, artifact: null, ...more },
  },
];
const proposes = (agent, approach = `Way ${agent.charCodeAt(0)}`, more = {}) =>
  turn(agent, { answer: { kind: 'proposal', ...ProposeAnswer.parse({ approach }) }, ...more });

function at(barrier, events, { trial = false, mishaps = [] } = {}) {
  const agents = barrier.seats.map(({ agent }) => agent);
  const story = [
    ['goal.frozen', goalOf(agents, trial)],
    ['barrier.opened', barrier],
    ...events,
  ].map(([type, content], sequence) => ({ type, content, link: { sequence } }));
  const standings = standingsAt(story, barrier, mishaps);
  return {
    story,
    tasks: standings.flatMap(({ task }) => task ?? []),
    suspension: (paused = false) => suspensionOf(standings, paused),
    absent: absenteesAt(barrier, standings),
    published: publicationAt(story, barrier, standings, digestOf).map(({ content }) => content),
  };
}

describe('publication', () => {
  it.each([
    ['differ', undefined],
    ['are the same', 'One way'],
  ])('has one order for every finishing order and roster, when the answers %s', (_, approach) => {
    const seen = orders.flatMap((roster) =>
      orders.map((finishing) => {
        const turns = finishing.map((agent) => proposes(agent, approach));
        return at(barrierOf(roster), turns).published.map(({ id, agent }) => `${id} ${agent}`);
      }),
    );
    expect(seen).toHaveLength(36);
    expect(seen[0]).toHaveLength(3);
    expect(new Set(seen.map(String)).size).toBe(1);
  });

  it('lets any agent come first, by what it wrote', () => {
    const firsts = [...'abcdefghijkl'].map((salt) => {
      const turns = names.map((agent, index) => proposes(agent, `${salt}${index}`));
      return at(barrierOf(names), turns).published[0].agent;
    });
    expect(new Set(firsts)).toEqual(new Set(names));
  });

  it("goes on from the last round's ids", () => {
    const earlier = ['A', 'B'].map((id) => ['proposal.published', { id }]);
    const duty = { kind: 'propose', round: 2 };
    const events = [proposes('bob'), ...earlier, proposes('ann', 'Again', { duty })];
    expect(at(barrierOf(names, duty), events).published).toMatchObject([{ id: 'C', agent: 'ann' }]);
    expect([25, 26, 27].map(lettersOf)).toEqual(['Z', 'AA', 'AB']);
  });

  it('drops a Challenge of a Proposal that was not assigned', () => {
    const duty = { kind: 'challenge', round: 1 };
    const challenges = ['A', 'proposal b', 'Q'].map((proposal) => ({ proposal, claim: 'No' }));
    const barrier = { ...duty, seats: [{ agent: 'ann', proposals: ['B'] }] };
    const answer = { kind: 'challenges', challenges };
    expect(at(barrier, [turn('ann', { duty, answer })]).published).toMatchObject([
      { proposal: 'B', agent: 'ann' },
    ]);
  });
});

describe('seats', () => {
  it('deals every Proposal to another agent, and three to each where there are that many', () => {
    for (let authors = 1; authors <= 12; authors += 1) {
      for (let challengers = 1; challengers <= 12; challengers += 1) {
        const proposals = Array.from({ length: authors }, (_, n) => ({
          id: `P${n}`,
          agent: `${n}`,
        }));
        const agents = Array.from({ length: challengers }, (_, n) => `${n}`);
        const seats = assignChallenges(proposals, agents);
        const dealt = new Set(seats.flatMap((seat) => seat.proposals));
        expect(dealt.size).toBe(challengers === 1 ? authors - 1 : authors);
        for (const { agent, proposals: hand } of seats) {
          expect(hand).not.toContain(`P${agent}`);
          const others = proposals.filter((proposal) => proposal.agent !== agent).length;
          if (challengers >= authors) expect(hand).toHaveLength(Math.min(others, 3));
        }
      }
    }
  });

  it('leaves out who does not list the phase, who was late, and a lone proposer', () => {
    const goal = goalOf(names, false, { cyd: ['challenge'] });
    const proposals = [{ id: 'A', agent: 'ann' }];
    const asked = (kind, absent = []) =>
      seatsAt(goal, kind, { proposals, absent }).map(({ agent }) => agent);
    const late = [{ agent: 'bob', barrier: 'propose', cause: 'late' }];
    expect(asked('propose')).toEqual(['ann', 'bob']);
    expect(asked('challenge')).toEqual(['bob', 'cyd']);
    expect(asked('challenge', late)).toEqual(['cyd']);
    expect(asked('bid')).toEqual(['ann', 'bob']);
    expect(asked('bid', late)).toEqual([]);
  });
});

describe('a seat', () => {
  it('is barred from the deadline on, and once its barrier has closed', () => {
    const open = at(barrierOf(names), []).story;
    const closed = at(barrierOf(names), [['barrier.closed', propose]]).story;
    const deadline = Date.parse(deadlineAt);
    expect(whyBarred(open, propose, deadline - 1)).toBeNull();
    expect(whyBarred(open, { kind: 'trial', round: 1 }, deadline)).toContain('deadline had passed');
    expect(whyBarred(closed, propose, 0)).toContain('had closed');
    expect(whyBarred(closed, { kind: 'write' }, deadline)).toBeNull();
  });

  it('is absent with its own words, or with what became of it', () => {
    const scope = { name: 'member', text: 'Its share is spent.' };
    const { absent, suspension } = at(
      barrierOf([...'abcdef']),
      [
        turn('a', { status: 'needs_input', answer: { kind: 'question', question: 'Why?' } }),
        turn('b', { status: 'cannot_proceed', answer: { kind: 'cannotProceed', reason: 'No.' } }),
        turn('c', { status: 'cancelled' }),
        turn('d', { status: 'exhausted', shortfall: { scope } }),
      ],
      { mishaps: [{ agent: 'e', problem: 'It broke.' }] },
    );
    expect(absent.map(({ cause, reason }) => `${cause}: ${reason}`)).toEqual([
      'asked: It asked: Why?',
      'declined: It cannot proceed: No.',
      'late: It had not answered by the deadline.',
      'exhausted: Its share is spent.',
      'failed: It failed. It broke.',
      'late: Its turn was still waiting to start at the deadline.',
    ]);
    expect(suspension()).toBeNull();
  });

  it('owes a trial only if it changed nothing, and keeps its Proposal if the trial is cut off', () => {
    const duty = { kind: 'trial', round: 1 };
    const { tasks, published } = at(
      barrierOf(names),
      [
        proposes('ann', 'Made', { artifact: 'made' }),
        proposes('bob', 'Owed'),
        proposes('cyd', 'Cut off'),
        turn('cyd', { duty, status: 'failed', artifact: 'half' }),
      ],
      { trial: true },
    );
    expect(tasks).toMatchObject([{ agent: 'bob', duty }]);
    expect(Object.fromEntries(published.map(({ agent, trial }) => [agent, trial]))).toEqual({
      ann: 'made',
      bob: null,
      cyd: null,
    });
  });

  it('goes on from its files after a pause, and holds the barrier once for that pause', () => {
    const barrier = barrierOf(['ann', 'bob']);
    const events = [proposes('ann'), turn('bob', { status: 'paused', artifact: 'half' })];
    expect(at(barrier, events).suspension()).toEqual({ shortfall: null });

    const held = turn('bob', { status: 'cancelled', attempts: 0 });
    const later = at(barrier, [...events, ['barrier.opened', barrier], held]);
    expect(later.tasks).toMatchObject([{ agent: 'bob', artifact: 'half' }]);
    expect(later.suspension()).toBeNull();
    expect(later.suspension(true)).toEqual({ shortfall: null });
  });

  it('is asked again, at most twice, if a fault of ours made it late', () => {
    const late = (blame, number) => [
      ['fault.recorded', { turn: number, attempt: 1, blame }],
      turn('ann', { number, status: 'cancelled', attempts: 2 }),
    ];
    const after = (...blames) => at(barrierOf(['ann']), blames.flatMap(late)).suspension();
    expect(after('agent')).toBeNull();
    expect(after('system')).toEqual({ shortfall: null });
    expect(after('system', 'system')).toEqual({ shortfall: null });
    expect(after('system', 'system', 'system')).toBeNull();
  });

  it('is asked again, at most twice, if no turn at all could start', () => {
    const waited = (agent) => turn(agent, { status: 'cancelled', attempts: 0 });
    const after = (...events) => at(barrierOf(['ann', 'bob']), events).suspension();
    const both = [waited('ann'), waited('bob')];
    expect(after(...both)).toEqual({ shortfall: null });
    expect(after(proposes('ann'), waited('bob'))).toBeNull();
    expect(after(...both, ...both, ...both)).toBeNull();
  });

  it("holds the barrier for the Goal's budget, and for a wider one only if nobody answered", () => {
    const own = { dimension: 'usd', needed: 1 };
    const wider = { ...own, scope: { name: 'project', text: 'Spent.' } };
    const stoppedBy = (shortfall, events) =>
      at(barrierOf(['ann', 'bob']), events, {
        mishaps: [{ agent: 'bob', shortfall }],
      }).suspension();
    expect(stoppedBy(own, [proposes('ann')])).toEqual({ shortfall: own });
    expect(stoppedBy(wider, [proposes('ann')])).toBeNull();
    expect(stoppedBy(wider, [])).toEqual({ shortfall: wider });
  });
});
