import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Proposal, RoleClaim } from '../protocol/arena';
import { BidView } from '../protocol/arena-views';
import { Submission } from '../protocol/goal';
import { assembleBids } from './bids';

const digest = `sha256:${'0'.repeat(64)}`;
const made = { version: 1, round: 1, turn: 1 };
const budget = { microUsd: 10_000_000, tokens: null, timeMs: 3_600_000, turns: null, calls: null };
const agents = ['ann', 'bo', 'cy', 'di', 'thinker'];

const goal = {
  submission: Submission.parse({
    kind: 'goal',
    title: 'T',
    arena: { agents },
    fallback: ['spare'],
  }),
  roster: [...agents, 'spare', 'judge'].map((name) => ({
    agent: { name, adapter: 'model', phases: name === 'thinker' ? ['propose', 'bid'] : undefined },
  })),
  base: { repository: null },
  reviewer: 'judge',
  deadlineAt: null,
  budget,
};
const claim = (agent, role, more = {}) =>
  RoleClaim.parse({ ...made, agent, agentVersion: digest, role, ...more });
const assemble = (claims, authors = ['ann'], left = budget) =>
  assembleBids({
    goal,
    goalDigest: digest,
    left,
    claims,
    proposals: authors.map((agent, index) => ({
      ...Proposal.parse({ ...made, id: 'ABC'[index], agent, approach: 'Do it', trial: null }),
      digest,
    })),
  });

test('a team works in dependency order, on stated or default budgets, with its takeovers', () => {
  const { bids, leftOut } = assemble([
    claim('bo', 'Tester', { dependsOn: ['SCOUT'], budget: { usd: 1, minutes: 5 } }),
    claim('cy', 'scout'),
    claim('di', 'scout'),
  ]);

  expect(bids.map(({ id }) => id)).toEqual(['A', 'A-team']);
  expect(bids[1].contract).toMatchObject({
    writer: 'ann',
    takeover: ['spare'],
    reviewer: 'judge',
    members: [
      { agent: 'cy', takeover: ['di', 'spare'], budget: { microUsd: 2_000_000, timeMs: 720_000 } },
      {
        agent: 'bo',
        dependsOn: ['scout'],
        takeover: ['spare'],
        budget: { microUsd: 1_000_000, timeMs: 300_000 },
      },
      { agent: 'ann', role: 'writer', dependsOn: ['scout', 'tester'] },
    ],
  });
  expect(leftOut).toEqual([
    { agent: 'di', role: 'scout', reason: 'An earlier claim has that role.' },
  ]);
});

test('a proposer that cannot execute gets one who claimed to write, or else a fallback', () => {
  const terms = (claims) => assemble(claims, ['thinker']).bids[0].contract;

  expect(terms([claim('cy', 'writer')])).toMatchObject({ writer: 'cy', takeover: ['spare'] });
  expect(terms([])).toMatchObject({ writer: 'spare', takeover: [] });
});

test.each([
  ['depends on the writer', [claim('bo', 'x', { dependsOn: ['writer'] })]],
  ['a cycle', [claim('bo', 'x', { dependsOn: ['y'] }), claim('cy', 'y', { dependsOn: ['x'] })]],
  ['the team lacks: y', [claim('bo', 'x', { dependsOn: ['y'] })]],
  ['less than half', [claim('bo', 'x', { budget: { usd: 5.01 } })]],
  ['less than half', ['bo', 'cy'].map((agent) => claim(agent, agent, { budget: { usd: 3 } }))],
  ['at most three', ['bo', 'cy', 'di'].map((agent) => claim(agent, agent))],
  ['another role', [claim('bo', 'x'), claim('bo', 'y')]],
  ['no second role', [claim('ann', 'x')]],
  ['one writer', [claim('bo', 'writer')]],
  ['execute phase', [claim('thinker', 'x')]],
  ['does not have', [claim('bo', 'x', { proposal: 'Z' })]],
  ['first 12 claims', Array.from({ length: 13 }, () => claim('bo', 'x'))],
])('a claim is left out with the reason: %s', (reason, claims) => {
  expect(assemble(claims).leftOut.at(-1).reason).toContain(reason);
});

test('whatever is claimed, each bid is sound, and each claim is in one or has a reason', () => {
  const role = fc.constantFrom('scout', 'tester', 'critic', 'writer');
  const figure = fc.constantFrom(null, null, null, 0, 0.5, 1, 2, 4, 1e308);
  const claims = fc.array(
    fc.record({
      agent: fc.constantFrom(...agents, 'judge'),
      role,
      dependsOn: fc.oneof(fc.constant([]), fc.array(role, { maxLength: 2 })),
      budget: fc.record({ usd: figure, minutes: figure }),
      proposal: fc.constantFrom(null, null, 'A', 'B'),
    }),
    { maxLength: 8 },
  );
  const authors = fc.shuffledSubarray(agents, { minLength: 1, maxLength: 3 });
  const lefts = fc.record({
    microUsd: fc.constantFrom(0, 3_000_001, 9_000_000),
    turns: fc.constantFrom(null, 1, 3, 9),
  });
  let teams = 0;

  fc.assert(
    fc.property(claims, authors, lefts, (drawn, proposers, rest) => {
      const left = { ...budget, ...rest };
      const all = drawn.map((each, index) =>
        claim(each.agent, each.role, { ...each, scope: `${index}` }),
      );

      const { bids, leftOut } = assemble(all, proposers, left);

      const alone = bids.filter(({ members }) => members.length === 1);
      expect(alone.map(({ id }) => id).join('')).toBe('ABC'.slice(0, proposers.length));
      for (const bid of bids) expectSound(BidView.parse(bid).contract, left);
      const scopes = bids.flatMap(({ members }) => members.map(({ scope }) => scope));
      const unused = all.filter(({ scope }) => !scopes.includes(scope));
      expect(leftOut).toEqual(
        unused.map(({ agent, role }) => ({ agent, role, reason: expect.stringMatching(/\w\.$/) })),
      );
      teams += bids.length - alone.length;
    }),
    { seed: 20_265, numRuns: 200 },
  );
  expect(teams).toBeGreaterThan(50);
});

function expectSound({ members, writer }, left) {
  const [names, roles] = ['agent', 'role'].map((field) => members.map((member) => member[field]));
  const others = members.slice(0, -1);
  expect(members.length).toBeLessThanOrEqual(3);
  expect([new Set(names).size, new Set(roles).size]).toEqual([members.length, members.length]);
  expect(names.filter((name) => name === 'judge' || name === 'thinker')).toEqual([]);
  expect(members.filter(({ grant }) => grant.write?.length !== 0)).toEqual([members.at(-1)]);
  expect([names.at(-1), roles.at(-1)]).toEqual([writer, 'writer']);
  members.forEach(({ dependsOn, takeover }, position) => {
    expect(roles.slice(0, position)).toEqual(expect.arrayContaining(dependsOn));
    expect(takeover.filter((name) => names.includes(name))).toEqual([]);
  });
  for (const field of ['microUsd', 'timeMs', 'turns']) {
    const taken = others.reduce((sum, member) => sum + member.budget[field], 0);
    expect(taken).toBeLessThanOrEqual((left[field] ?? 0) / 2);
  }
}
