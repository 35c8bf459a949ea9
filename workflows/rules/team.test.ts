import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { grantFor } from './contract';
import { openDissent, reviewOf } from './dissent';
import { judgementOf } from './review';
import { afterMember, nextFor, startNext, teamOf } from './team';
import { handoffOf, handoffsFor, missingHandoffs, reviewFailures, storyFor } from './team-brief';

const ended = (status, shortfall = null) => ({ kind: 'turn', status, shortfall });
const ofGoal = { dimension: 'usd', needed: 1 };
const ofMember = { ...ofGoal, scope: { name: 'member', text: 'Spent.' } };
const member = (role, agents, dependsOn = []) => ({ role, agents, dependsOn });

/** Plays the workflow's part: starts whatever can start, and ends one turn at a time. */
function working(members) {
  const play = { team: teamOf(members, 10), underWay: [] };
  const startAll = () => {
    for (let next = startNext(play.team); next; next = startNext(play.team)) {
      play.team = next.team;
      play.underWay.push(next.turn);
    }
    return play.underWay.map(({ agent, role, number }) => `${number} ${agent} ${role}`);
  };
  const end = (role, report) => {
    const turn = play.underWay.find((each) => each.role === role);
    play.underWay = play.underWay.filter((each) => each !== turn);
    play.team = afterMember(play.team, turn, report);
    return startAll();
  };
  const resume = () => {
    play.team = nextFor(play.team).resume.team;
    return startAll();
  };
  return Object.assign(play, { first: startAll(), end, resume, next: () => nextFor(play.team) });
}

describe('members', () => {
  it('work at once where they can, and each as soon as those before it have ended', () => {
    const team = working([member('a', ['x']), member('b', ['y']), member('c', ['z'], ['a'])]);

    expect(team.first).toEqual(['11 x a', '12 y b']);
    expect(team.end('a', ended('completed'))).toEqual(['12 y b', '13 z c']);
  });

  it.each([ended('failed'), ended('cannot_proceed'), ended('exhausted', ofMember)])(
    'are taken over, and after the last the others do without: $status',
    (report) => {
      const team = working([member('a', ['x', 'y']), member('b', ['z'], ['a'])]);

      expect(team.end('a', report)).toEqual(['12 y a']);
      expect(team.end('a', report)).toEqual(['13 z b']);
      team.end('b', ended('completed'));
      expect(team.next()).toEqual({ step: 'turn' });
    },
  );

  it('take over a role only once they have left their own', () => {
    const team = working([member('a', ['x', 'y']), member('b', ['y'])]);

    expect(team.end('a', ended('failed'))).toEqual(['12 y b']);
    expect(team.end('b', ended('needs_input'))).toEqual([]);
    expect(team.next()).toMatchObject({ step: 'question', turn: 12 });
    expect(team.resume()).toEqual(['13 y b']);
    expect(team.end('b', ended('completed'))).toEqual(['14 y a']);
  });

  it("ask once for the Goal's budget, and a turn that never began keeps its number", () => {
    const team = working([member('a', ['x', 'z']), member('b', ['y'])]);
    team.end('a', { kind: 'exhausted', shortfall: ofGoal });
    team.end('b', ended('exhausted', ofGoal));

    expect(team.next()).toMatchObject({ step: 'budget', shortfall: ofGoal });
    expect(team.resume()).toEqual(['11 x a', '13 y b']);
    expect(team.end('a', { kind: 'held' })).toEqual(['13 y b', '11 x a']);
  });

  it('start nothing more once a turn was cancelled', () => {
    const team = working([member('a', ['x', 'y'])]);

    expect(team.end('a', ended('cancelled'))).toEqual([]);
    expect(team.next().ending.outcome).toBe('cancelled');
  });

  it('always reach the writer, in dependency order, with no agent back in a role that it left', () => {
    const agents = fc.shuffledSubarray(['x', 'y', 'z'], { minLength: 1 });
    const members = fc
      .tuple(agents, agents, agents, fc.subarray(['a']), fc.subarray(['a', 'b']))
      .map(([a, b, c, ofB, ofC]) => [member('a', a), member('b', b, ofB), member('c', c, ofC)]);
    const report = fc.constantFrom(
      ...['completed', 'failed', 'needs_input', 'paused'].map((status) => ended(status)),
      ...[ofGoal, ofMember].map((shortfall) => ended('exhausted', shortfall)),
    );
    const moves = fc.infiniteStream(fc.tuple(fc.nat(), report));
    const property = fc.property(members, moves, (given, stream) => {
      const team = working(given);
      const taken = [];
      while (team.underWay.length > 0 || team.next().step !== 'turn') {
        if (team.underWay.length === 0) team.resume();
        const [which, said] = stream.next().value;
        const turn = team.underWay[which % team.underWay.length];
        taken.push(turn);
        team.end(turn.role, said);
      }
      const roles = taken.map(({ role }) => role);
      for (const { role, dependsOn } of given) {
        for (const needed of dependsOn) {
          expect(roles.lastIndexOf(needed)).toBeLessThan(roles.indexOf(role));
        }
      }
      for (const agent of 'xyz') {
        const held = taken.filter((turn) => turn.agent === agent).map(({ role }) => role);
        const changes = held.filter((role, index) => role !== held[index - 1]);
        expect(changes).toEqual([...new Set(held)]);
      }
      expect(new Set(taken.map(({ number }) => number)).size).toBe(taken.length);
    });
    fc.assert(property, { seed: 3, numRuns: 200 });
  });
});

const event = (type, content, digest = '') => ({ type, content, link: { content: digest } });
const turn = (number, kind, role) =>
  event('turn.ended', { number, duty: role ? { kind, role } : { kind } });
const artifact = (name, number, tree = name) => [
  event('artifact.published', { turn: number, tree }, name),
  event('tree.verified', { artifact: name }),
];
const question = (number) => [
  event('gate.opened', { id: `asked-${number}`, request: { kind: 'question', turn: number } }),
  event('gate.decided', { gate: `asked-${number}` }),
];
const challenge = (round, proposal, claim) =>
  event('challenge.published', { round, proposal, claim, agent: 'y', kind: 'risk', about: '' });
const review = (of, verdict, findings) =>
  event('review.published', { artifact: of, verdict, findings, agent: 'critic' });
const grant = { write: ['src/**'], hosts: [], capabilities: [] };
const story = [
  ...[turn(1, 'propose'), turn(2, 'propose'), ...artifact('won', 1), ...artifact('lost', 2)],
  event('proposal.published', { round: 2, id: 'A', trial: 'won' }, 'selected'),
  ...[challenge(1, 'A', 'older'), challenge(2, 'A', 'open'), challenge(2, 'B', 'of a loser')],
  event('contract.signed', {
    proposal: 'selected',
    members: [
      { role: 'a', dependsOn: [], grant },
      { role: 'b', dependsOn: [], grant, scope: 'Find the callers.' },
      { role: 'writer', dependsOn: ['a', 'b'], grant },
    ],
  }),
  ...[turn(3, 'assist', 'a'), ...question(3), turn(4, 'assist', 'b')],
  event('handoff.made', { role: 'a', summary: 'Found.', citations: [] }),
  ...[turn(5, 'write'), ...question(5), ...artifact('written', 5), turn(6, 'review')],
  review('written', 'fail', ['No test.']),
  ...[turn(7, 'write'), ...artifact('same', 7, 'written')],
];

describe('what each is told', () => {
  const known = (duty, type, field) =>
    storyFor(story, duty)
      .filter((each) => each.type === type)
      .map(({ content }) => content[field]);

  it.each([
    [{ kind: 'write' }, [1, 5, 7], ['asked-5']],
    [{ kind: 'assist', role: 'a' }, [3], ['asked-3']],
    [{ kind: 'assist', role: 'b' }, [4], []],
    [{ kind: 'review' }, [6], ['asked-5']],
  ])("holds only the turns of its own duty, and no loser's work: %o", (duty, turns, answers) => {
    expect(known(duty, 'turn.ended', 'number')).toEqual(turns);
    expect(known(duty, 'gate.decided', 'gate')).toEqual(answers);
    expect(known(duty, 'tree.verified', 'artifact')).toEqual(['won', 'written', 'same']);
  });

  it('holds the Handoffs that it depends on, and says which never came', () => {
    expect(handoffsFor(story, 'b')).toEqual([]);
    expect(missingHandoffs(story, 'b')).toEqual([]);
    expect(handoffsFor(story, 'writer')).toEqual([{ role: 'a', summary: 'Found.', citations: [] }]);
    expect(missingHandoffs(story, 'writer')).toEqual([
      { name: 'role b', diagnostic: expect.stringMatching(/do without.*Find the callers/) },
    ]);
  });

  it('is bounded', () => {
    const answer = { kind: 'done', summary: 'x'.repeat(20_000), citations: Array(50).fill('c') };
    const handoff = handoffOf({ duty: { kind: 'assist', role: 'a' }, answer });

    expect(handoff.summary).toMatch(/^x{1500}\n\[… 14000 characters cut …\]\nx{4500}$/);
    expect(handoff.citations).toHaveLength(20);
    expect(handoffOf({ duty: { kind: 'write' }, answer })).toBeNull();
  });

  it('lets only the writer change files, whatever the Contract says', () => {
    const goal = { submission: { capabilities: [] } };
    const writable = (duty) => grantFor(goal, story, duty).write;

    expect(writable({ kind: 'write' })).toEqual(['src/**']);
    for (const kind of ['assist', 'review', 'propose', 'challenge', 'bid']) {
      expect(writable({ kind, role: 'a' })).toEqual([]);
    }
  });
});

describe('a review', () => {
  const claims = (told, of) => openDissent(told, of).map(({ from, claim }) => `${from}: ${claim}`);

  it("stays open with the selected Proposal's Challenges, for as long as the tree stands", () => {
    const mended = [...story, ...artifact('mended', 8), review('mended', 'pass', ['A nit.'])];

    expect(claims(story, 'same')).toEqual(['challenge: open', 'review: No test.']);
    expect(reviewFailures(story)[0].diagnostic).toContain('- No test.');
    expect(claims(mended, 'mended')).toEqual(['challenge: open']);
    expect(reviewFailures(mended)).toEqual([]);
    expect(reviewOf(mended, 'won')).toBeNull();
  });

  it('that fails with no findings is dissent all the same', () => {
    expect(claims([...story, review('won', 'fail', [])], 'won')[1]).toMatch(/gave no reason/);
  });

  it("judges exactly the Goal's preferences, and leaves unjudged those that it skipped", () => {
    const met = (...judged) => {
      const preferences = judged.map(([preference, is]) => ({ preference, met: is, note: '' }));
      const answer = { verdict: 'pass', findings: [], preferences };
      return judgementOf(answer, ['Short', 'Tested']).preferences.map((each) => each.met);
    };

    expect(met(['tested', false], ['short', true])).toEqual([true, false]);
    expect(met(['It is short', true], ['It has tests', false])).toEqual([true, false]);
    expect(met(['Tested', true], ['Invented', false])).toEqual([null, true]);
    expect(met(['Invented', true])).toEqual([null, null]);
  });
});
