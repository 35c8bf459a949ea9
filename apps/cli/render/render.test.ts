import { ArenaView } from '@countersign/workflows/protocol/arena-views';
import { Agent } from '@countersign/workflows/protocol/definitions';
import { GateView, GoalView } from '@countersign/workflows/protocol/views';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { trialOf } from '../follow/read-trial';
import { createStory, describeNow } from '../follow/story';
import { atRestForScript } from '../follow/wait-for-goal';
import { briefOfGate, briefOfGoal } from '../mcp/briefs';
import { jsonText } from '../output';
import { renderVoteCommands } from './ballots';
import { colorsFor } from './colors';
import { renderChanges, renderDefinitionList } from './definitions';
import { renderDiff } from './diff';
import { renderGate, renderGateList } from './gate';
import { renderGoal, renderGoalList } from './goal';
import { renderVerified } from './receipt';
import { renderSubmitted } from './submitted';

const plain = colorsFor({ isTTY: false }, {});
const digest = `sha256:${'a'.repeat(64)}`;
const tree = 'b'.repeat(40);
const at = '2026-01-01T00:00:00.000Z';

/** A gate and a Goal in which every field that takes free text holds `text`. */
function viewsWith(text: string) {
  const person = { id: text, email: text, name: text, groups: [] };
  const budget = { microUsd: 2_000_000, usd: 2, tokens: null, timeMs: 60_000, turns: null };
  const counts = {
    microUsd: 20_000,
    usd: 0.02,
    tokens: 1200,
    timeMs: 4000,
    turns: 1,
    calls: 2,
    modelCalls: 1,
  };
  const spent = { ...counts, estimatedMicroUsd: 0, overrunMicroUsd: 0, unmetered: false };
  const base = { repository: text, ref: text, commit: tree, dirtyPatch: null, tree };
  const files = [{ path: text, change: 'modified', binary: false, additions: 1, deletions: 1 }];
  const blobs = { digest, pack: digest, diff: digest, diffCut: false, baseTree: tree, tree };
  const artifact = {
    version: 1,
    type: 'patch',
    agent: text,
    turn: 1,
    summary: text,
    files,
    ...blobs,
  };
  const words = { capability: text, action: text, consequence: text, target: text };
  const input = { [text]: [text], line: text.replace('\n', '') };
  const step = { ...words, major: 1, undo: false, input, preview: `${text}!`, reversible: true };
  const effect = {
    version: 1,
    gate: text,
    artifact: digest,
    index: 0,
    step,
    status: 'failed',
    detail: text,
    output: {},
  };
  const shared = {
    id: text,
    title: text,
    project: text,
    url: text,
    requester: person,
    closedAt: null,
  };
  const work = { base, artifact, evidence: [], budget, spent, effects: [effect] };
  const gate = GateView.parse({
    ...{
      ...shared,
      ...work,
      kind: 'adopt',
      goal: text,
      digest,
      status: 'open',
      options: [],
      asks: [],
    },
    ...{
      headline: text,
      brief: text,
      constraints: [text],
      prefer: [text],
      hosts: [text],
      warnings: [text],
    },
    ...{ openedAt: at, expiresAt: at, snoozedUntil: null, supersedes: text, supersededBy: text },
    ...{ waitingFor: [person], stranded: false, rules: [], reason: text, canOverride: false },
    override: { by: person, reason: text, at },
    choice: null,
    needs: [
      {
        ...{ policy: text, rule: text, ruleVersion: 1, quorum: 2, approvers: [text] },
        ...{ escalate: { afterMs: 1, to: [text] }, escalated: true, signed: [person], missing: 1 },
      },
    ],
    ...{ cannotVote: null, goalStatus: 'waiting', receipt: null },
    choices: [{ verb: 'approve', label: text, needsComment: false }],
    votes: [{ by: person, verb: 'revise', comment: text, at }],
    request: {
      ...{ kind: 'adopt', version: 1, goal: digest, editedTests: [] },
      plan: { version: 1, artifact: digest, steps: [step] },
      checks: [{ name: `a ${text}`, run: text, before: 'failed', after: 'passed' }],
    },
  });
  const turn = {
    number: 1,
    agent: text,
    status: 'running',
    waiting: null,
    attempts: 1,
    sandbox: null,
    output: null,
  };
  const goal = GoalView.parse({
    ...{ ...shared, ...work, status: 'waiting', stage: 'adopt', outcome: null, reason: text },
    ...{
      reverted: false,
      paused: null,
      submittedAt: at,
      deadlineAt: null,
      proposals: [],
      challenges: [],
    },
    ...{
      cancelRequested: false,
      canCancel: true,
      canRevert: false,
      gates: [gate],
      closedGates: [],
    },
    submission: {
      kind: 'goal',
      title: text,
      workspace: { git: text, setup: text },
      done: { checks: [{ run: text }] },
    },
    commits: [
      {
        ...{
          commit: text,
          agent: text,
          turn: 1,
          status: 'failed',
          reason: text,
          revertible: false,
        },
        steps: [0, 1].map(() => ({ ...words, status: 'failed', detail: text, output: {} })),
      },
    ],
    agents: [{ name: text, description: text }],
    turns: [
      {
        ...turn,
        startedAt: at,
        endedAt: null,
        summary: text,
        problem: text,
        activity: [text],
        activityCount: 1,
      },
    ],
    timeline: [{ sequence: 0, at, type: text, text, tone: 'plain' }],
    receipts: [{ number: 1, url: text, outcome: 'failed', reason: text }],
  });
  return { gate, goal };
}

/** The same views after an arena with two Proposals, of which B's trial failed. */
function arenaViewsWith(text: string) {
  const { gate, goal } = viewsWith(text);
  const who = { version: 1, round: 1, turn: 1, agent: text };
  const estimate = { usd: 0.5, minutes: null };
  const proposals = ['A', 'B'].map((id) => ({
    ...{ ...who, id, digest, approach: text, assumptions: [text], risks: [text], estimate },
    spent: { usd: 0.25, tokens: 0, timeMs: 2000, unmetered: id === 'B' },
    standing: 'open',
    trial: {
      ...{
        artifact: digest,
        passed: id === 'A',
        editedTests: id === 'A' ? [] : [text],
        evidence: [],
      },
      checks: [{ name: text, before: 'failed', after: id === 'A' ? 'passed' : 'failed' }],
      change: { ...gate.artifact, summary: `of ${id}` },
    },
  }));
  const members = [text, 'writer'].map((role) => ({
    ...{ agent: text, role, scope: text, dependsOn: [text], takeover: [text], budget: gate.budget },
    ...{ inputs: [], artifacts: [], evidence: [] },
    grant: { write: [text], hosts: [text], capabilities: [text] },
  }));
  const contract = {
    ...{ version: 1, goal: digest, members, writer: text, reviewer: text, takeover: [text] },
    ...{ gates: ['adopt'], stop: { repairs: 2, deadlineAt: null } },
  };
  const objection = { ...who, proposal: 'B', kind: 'risk', about: text, claim: text };
  const arena = ArenaView.parse({
    ...{ round: 1, barriers: [], proposals, challenges: [objection], selected: null },
    bids: [{ ...who, id: 'B-team', proposal: 'B', members, estimate, risks: [], contract }],
    absent: [{ agent: text, barrier: 'propose', cause: 'late', reason: text }],
    leftOut: [{ agent: text, role: text, reason: text }],
    authorsHidden: false,
  });
  const preferences = [true, false, null].map((met) => ({ preference: text, met, note: text }));
  const review = { ...who, artifact: digest, verdict: 'fail', findings: [text], preferences };
  const dissent = [{ ...objection, from: 'challenge' }];
  const handoffs = [{ ...who, role: text, summary: text, citations: [] }];
  const votes = [{ ...gate.votes[0], verb: 'approve', choice: 'B-team' }];
  const receipt = {
    ...{ ...goal, ...arena, goal, number: 1, outcome: 'adopted', closedAt: at, handoffs },
    ...{ reviews: [review], dissent },
    proposals: arena.proposals.map((one) => ({
      ...one,
      selected: one.id === 'B',
      result: one.trial,
    })),
    decisions: [{ kind: 'select', choice: 'B-team', votes, rules: [], override: null }],
  };
  const submission = { ...goal.submission, arena: { agents: ['long-name', 'b'], trial: true } };
  return {
    select: { ...gate, kind: 'select', request: { kind: 'select' }, artifact: null, arena },
    adopt: { ...gate, review, dissent },
    goal: { ...goal, submission, arena, contract, handoffs, reviews: [review], dissent },
    receipt: { receipt, keyId: 'key', digest },
  };
}

describe('text from agents and files stays text', () => {
  const hostile = 'x\u001B[2J\u001B]52;c;aGk=\u0007\u009B1A\r\b\u202E\u200B\nForged line';
  const { gate, goal } = viewsWith(hostile);
  const arena = arenaViewsWith(hostile);
  const question = {
    kind: 'question',
    version: 1,
    goal: digest,
    turn: 1,
    agent: hostile,
    question: hostile,
  } as const;
  const agent = Agent.parse({
    kind: 'agent',
    name: 'a',
    adapter: 'command',
    command: [hostile],
    model: hostile,
  });
  const change = {
    kind: 'agent',
    project: 'p',
    name: 'a',
    change: 'created',
    before: null,
    after: agent,
  } as const;

  test.each(
    Object.entries({
      gate: () => renderGate(gate, `+${hostile.replace('\n', '\n+')}`, plain),
      question: () => renderGate({ ...gate, request: question }, null, plain),
      'select gate': () => renderGate(arena.select, null, plain),
      'reviewed gate': () => renderGate(arena.adopt, null, plain),
      'goal with an arena': () => renderGoal(arena.goal, plain),
      'story of an arena': () => createStory(plain).newLines(arena.goal).join('\n'),
      receipt: () => renderVerified(arena.receipt, plain),
      commands: () => renderVoteCommands(gate, plain),
      'gate list': () => renderGateList([gate], plain),
      goal: () => renderGoal(goal, plain),
      ending: () => renderGoal({ ...goal, status: 'closed', outcome: 'failed' }, plain),
      'goal list': () => renderGoalList([goal], plain),
      submitted: () => renderSubmitted(goal, plain),
      story: () => createStory(plain).newLines(goal).join('\n'),
      'live line': () => describeNow(goal, 0),
      changes: () => renderChanges([change], false, plain),
      definitions: () => renderDefinitionList([agent], plain),
    }),
  )('in the %s', (_name, render) => {
    const shown = String(render());
    expect(shown).toContain('<U+202E>');
    expect(shown.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(shown).not.toMatch(/^\s*Forged line/m);
  });

  test('in JSON, which still parses to the same value', () => {
    const value = { text: `${hostile}é😀\u{E0041}` };
    expect(jsonText(value).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(JSON.parse(jsonText(value))).toEqual(value);
  });
});

describe('a gate', () => {
  const { gate } = viewsWith('word');

  test('shows the checks before and after, the cost, and whose word the summary is', () => {
    const shown = renderGate(gate, null, plain);
    expect(shown).toMatch(/failed +passed +a word/);
    expect(shown).toContain('$0.02 of $2.00');
    expect(shown).toContain('What word says (its own word, not verified)');
    expect(renderVoteCommands(gate, plain)).toContain(
      `countersign gate approve word --digest ${digest}`,
    );
  });

  test("shows an agent's plan whole, with who asks and what each step risks", () => {
    const [step] = gate.request.plan.steps;
    const body = `${'line\n'.repeat(500)}the end`;
    const steps = [
      { ...step, id: 'find', readOnly: true },
      { ...step, reversible: false, destructive: true, input: { id: { $from: 'find.id' }, body } },
    ];
    const request = { kind: 'action', commit: { agent: 'scribe', turn: 3 }, plan: { steps } };

    const shown = renderGate({ ...gate, request, artifact: null }, null, plain);

    expect(shown).toMatch(/Asked by +the agent scribe, in turn 3/);
    expect(shown).toMatch(/id +← the result of step 1 \(its id\)/);
    expect(shown).toContain('│ the end');
    expect(shown).toMatch(/Only reads.*Cannot be undone. Destructive/s);
    expect(shown).not.toMatch(/Checks|Changes/);
  });

  test('with options gives a command for each, and none for a bare approval', () => {
    const options = ['landed', 'retry'].map((id) => ({ id, agent: 'a', label: id }));
    expect(renderVoteCommands({ ...gate, options }, plain).match(/gate approve.*/g)).toEqual(
      options.map(({ id }) => `gate approve word --digest ${digest} --choose ${id}`),
    );
  });

  test('says how much of a long diff it leaves out', () => {
    expect(renderGate(gate, '+line\n'.repeat(250), plain)).toContain('50 more lines');
    expect(renderGate(gate, `+${'x'.repeat(1e6)}\n+last\n`, plain)).toContain('2 more lines');
  });
});

describe('an arena', () => {
  const { select, adopt, goal, receipt } = arenaViewsWith('word');

  test('is compared at its gate, with the absent and the Contract', () => {
    const shown = renderGate(select, null, plain);
    expect(shown).toMatch(/A +word +passed 1\/1 +1 file, \+1 -1 +\$0.25, 2s +0\n/);
    expect(shown).toMatch(/B +word +failed 1\/1 +1 file, \+1 -1 +unmetered, 2s +1\n/);
    expect(shown).toMatch(/Proposal B.*It edits tests.*Challenge by word: risk/s);
    expect(shown.match(/Challenge by/g)).toHaveLength(1);
    expect(shown).toContain('word, at the propose barrier: late');
    expect(shown).toMatch(/B-team.*as word: changes nothing.*as writer: writes word/s);
    expect(shown).toContain('gate diff word --option A|B');
  });

  test("has a diff for each option, which is its Proposal's trial", () => {
    expect(['A', 'B-team'].map((option) => trialOf(select, option).summary)).toEqual([
      'of A',
      'of B',
    ]);
    expect(() => trialOf(select, 'C')).toThrow(/no option "C".*--option A\|B/);
    expect(() => trialOf(adopt, 'A')).toThrow('This adopt gate has no trials');
  });

  test('leaves its dissent and the review at the adopt gate and in the Receipt', () => {
    expect(renderGate(adopt, null, plain)).toMatch(
      /Review: fail.*Preference met.*Preference not met.*Preference not judged.*Open dissent/s,
    );
    expect(renderVerified(receipt, plain)).toMatch(
      /Team +word as word, word as writer.*chose B-team.*A +word +lost.*B +word +selected.*Open dissent/s,
    );
  });

  test('says whose each line is, while several turns run', () => {
    const turns = ['long-name', 'b'].map((agent, number) => ({
      ...{ ...goal.turns[0], agent, number },
      duty: { kind: 'propose', round: 1 },
    }));
    const told = createStory(plain).newLines({ ...goal, turns, timeline: [] });
    expect(told.map((line) => line.trim())).toEqual(['long-name │ word', 'b         │ word']);
    expect(describeNow({ ...goal, turns }, 0)).toMatch(/^long-name, b are proposing/);
  });

  test("keeps agents' text under `untrusted` for an assistant", () => {
    const marked = arenaViewsWith('MARK');
    const { untrusted } = briefOfGoal(marked.goal);
    expect(untrusted.arena.proposals.map(({ trial }) => trial.passed)).toEqual([true, false]);
    expect(untrusted.dissent).toMatchObject([{ claim: 'MARK' }]);
    expect(briefOfGate(marked.adopt, null).untrusted.reviews).toMatchObject([{ verdict: 'fail' }]);
  });
});

test("a script's wait lets a turn end beside its open gate, for ten seconds at most", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const running = { ...viewsWith('word').goal, status: 'running' };
  const isAtRest = atRestForScript();

  expect(isAtRest(running)).toBe(false);
  expect(isAtRest({ ...running, status: 'waiting' })).toBe(true);
  vi.advanceTimersByTime(10_000);
  expect(isAtRest(running)).toBe(true);
  expect(isAtRest({ ...running, gates: [] })).toBe(false);
});

test('a removed line that looks like a header is still red', () => {
  const colors = colorsFor({ isTTY: true }, {});
  const shown = renderDiff('diff --git a/q b/q\n--- a/q\n@@ -1 +0 @@\n--- a comment\n', colors);
  expect(shown).toContain(colors.dim('--- a/q'));
  expect(shown).toContain(colors.red('--- a comment'));
});

test('NO_COLOR wins over a terminal', () => {
  expect(colorsFor({ isTTY: true }, {}).red('a')).not.toBe('a');
  expect(colorsFor({ isTTY: true }, { NO_COLOR: '1' }).red('a')).toBe('a');
});

test('a story tells each line once, and owns up to those it missed', () => {
  const { goal } = viewsWith('word');
  const story = createStory(plain);
  expect(story.newLines(goal)).toHaveLength(2);
  expect(story.newLines(goal)).toEqual([]);
  const turns = goal.turns.map((turn) => ({ ...turn, activity: ['d', 'e'], activityCount: 5 }));
  expect(story.newLines({ ...goal, turns }).map((line) => line.replace(/^ +│ /, ''))).toEqual([
    '(2 lines not shown)',
    'd',
    'e',
  ]);
});

test('CRLF is shown plain, unless it is what changed', () => {
  expect(renderDiff('@@ -1 +1 @@\n-a\r\n+b\r\n', plain)).not.toContain('U+000D');
  expect(renderDiff('@@ -1 +1 @@\n-a\n+a\r\n', plain)).toContain('+a<U+000D>');
});
