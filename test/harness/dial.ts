import { submitCommit } from '@countersign/activities/effects/commits';
import { nextCommit } from '@countersign/activities/effects/next-commit';
import { takeStep } from '@countersign/activities/effects/take-step';
import { castVote } from '@countersign/activities/gates/cast-vote';
import { showGate } from '@countersign/activities/gates/show-gate';
import { closeRun } from '@countersign/activities/goals/close-run';
import { showGoal } from '@countersign/activities/goals/show-goal';
import { Descriptor } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { governed } from './governed';
import { kernelBench } from './kernel-bench';

/** A step of the dial's: `set` is sent once and can be undone, `keyed` deduplicates, `read` reads. */
export function step(name, input = {}, more = {}) {
  const capability = `dial.${name}`;
  const words = { action: `${name} the dial`, consequence: `${name} it.`, target: 'the dial' };
  const kind = { readOnly: name === 'read', reversible: name === 'set' };
  return { capability, major: 1, undo: false, input, ...words, ...kind, ...more };
}

/**
 * A Goal in its first turn, in a project with these rules, and a dial for its agent to turn. The
 * test plays the agent and the workflow. `dial.faults` holds error codes for the next writes.
 */
export async function goalWithDial(db, rules = [{ name: 'free', effect: 'allow' }], goal = {}) {
  const dial = { value: 0, sent: [], faults: [], suspended: [] };
  const house = await governed(db, ...rules.map((rule) => ({ gates: ['action'], ...rule })));
  const extra = {
    capabilities: capabilitiesOf(dial),
    suspended: async () => dial.suspended,
    revisions: async () => ({ dial: String(dial.value) }),
  };
  const bench = await kernelBench(db, { goal: { project: house.project, ...goal }, extra });
  const { dependencies, goalId } = bench;
  const show = () => showGoal(house.admin, goalId);

  const submit = (steps, { lease = bench.lease, ...more } = {}) =>
    submitCommit(dependencies, {
      lease,
      agent: 'a',
      plan: { version: 1, artifact: null, steps, ...more },
    });

  async function carryOut() {
    for (;;) {
      const next = await nextCommit(db, goalId);
      if (next.state !== 'ready') return next;
      await takeStep(dependencies, { goalId, gateId: next.gateId, index: next.index });
    }
  }

  return {
    ...{ ...bench, house, dial, show, submit, carryOut },
    /** Commits, carries out what may be, and answers the result. */
    async act(steps, more) {
      const { commit } = await submit(steps, more);
      await carryOut();
      return (await show()).commits.find((each) => each.commit === commit);
    },
    async vote(id, verb, more = {}, caller = house.admin) {
      const { digest } = await showGate(house.admin, id);
      await castVote(caller, { id, digest, verb, comment: '', ...more });
    },
    close: (outcome = 'unchanged', run = 0) =>
      closeRun(dependencies, {
        goalId,
        run,
        ending: outcome && { outcome, reason: 'So it ends.' },
      }),
  };
}

function capabilitiesOf(dial) {
  const describe = (name, more) =>
    Descriptor.parse({
      ...{ version: 1, id: `dial.${name}`, major: 1, preconditions: [], output: {} },
      input: { type: 'object', properties: { to: { type: 'number' } } },
      ...{ readOnly: false, destructive: false, external: false, retry: 'never' },
      profile: { summary: name, category: 'dial', tags: [], examples: [] },
      ...more,
    });
  const writer = (name, more) => ({
    kind: 'writer',
    descriptor: describe(name, more),
    plan: async (input, undo) => step(name, input, { undo }),
    async act({ input, undo }, { key, undoing }) {
      dial.sent.push(key);
      const fault = dial.faults.shift();
      if (fault) throw new CountersignError(fault, 'The dial is stuck.');
      const was = dial.value;
      dial.value = undo ? undoing.output.was : input.to;
      return { detail: `It is at ${dial.value}.`, output: { was } };
    },
  });
  return [
    writer('set', { reversible: true }),
    writer('keyed', { retry: 'keyed', destructive: true }),
    {
      kind: 'reader',
      descriptor: describe('read', { readOnly: true }),
      read: async (input) => ({ next: dial.value + 1, ...input }),
    },
  ];
}
