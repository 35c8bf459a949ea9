import { z } from 'zod';
import { Dimension } from './budget';
import { JsonObject } from './capability';
import { Count, DEFAULT_PROJECT } from './primitives';

// What a rule's `when` sees. CEL's types are derived from these schemas. The defaults describe an
// ordinary request, so that a policy's test case names only the facts that it is about.

const text = z.string().default('');
const texts = z.array(z.string()).default([]);
const count = Count.default(0);
const amount = z.number().default(0);
const flag = z.boolean().default(false);

const person = z.strictObject({ email: text, groups: texts }).prefault({});
const amounts = { usd: amount, tokens: count, minutes: amount, turns: count, calls: count };

const goal = z
  .strictObject({
    id: text,
    project: z.string().default(DEFAULT_PROJECT),
    title: text,
    domain: z.string().default('general'),
    risk: z.enum(['low', 'medium', 'high']).default('low'),
    playbook: text,
    watch: text,
    requester: person,
    repository: text,
    ref: text,
    dirty: flag,
    hosts: texts,
    agents: texts,
    capabilities: texts,
    granted: texts,
    checks: texts,
    budget: z.strictObject(amounts).prefault({}),
  })
  .prefault({});

const agent = z
  .strictObject({
    name: text,
    adapter: text,
    profile: text,
    provider: text,
    model: text,
    sandboxed: z.boolean().default(true),
    metered: z.boolean().default(true),
  })
  .prefault({});

const checks = z
  .strictObject({
    names: z.array(z.string()).default(['tests']),
    passed: z.boolean().default(true),
    passedBefore: flag,
    editedTests: texts,
    rewritten: texts,
  })
  .prefault({});

const changeOfFiles = z
  .strictObject({
    paths: z.array(z.string()).default(['example.txt']),
    added: texts,
    deleted: texts,
    additions: count,
    deletions: count,
    binary: flag,
  })
  .prefault({});

const changeOfDefinitions = z
  .strictObject({
    project: text,
    by: person,
    kinds: texts,
    names: texts,
    deleted: texts,
    suggested: flag,
    parameters: z.array(z.strictObject({ path: text, before: amount, after: amount })).default([]),
    onlyParameters: flag,
  })
  .prefault({});

const plan = z
  .strictObject({
    capabilities: texts,
    targets: texts,
    reversible: z.boolean().default(true),
    undo: flag,
    destructive: flag,
    external: flag,
    steps: z
      .array(
        z.strictObject({
          capability: text,
          target: text,
          readOnly: flag,
          input: JsonObject.default({}),
        }),
      )
      .default([]),
  })
  .prefault({});

const spent = z.strictObject(amounts).prefault({});

const raise = z.strictObject({ dimension: Dimension.default('usd'), ...amounts }).prefault({});

const option = z.strictObject({
  id: z.string().default('A'),
  agent: text,
  members: Count.default(1),
  trial: z.enum(['passed', 'failed', 'unverified', 'none']).default('none'),
  editedTests: texts,
  paths: texts,
  lines: count,
  examined: z.boolean().default(true),
  challenges: count,
  /** As with a limit, no estimate is the greatest one. */
  usd: z.number().default(Number.MAX_SAFE_INTEGER),
});
export type OptionFacts = z.infer<typeof option>;

const arena = z
  .strictObject({
    round: Count.default(1),
    trials: flag,
    absent: texts,
    timedOut: flag,
    options: z.array(option).prefault([{}]),
  })
  .prefault({});

const review = z
  .strictObject({
    reviewer: text,
    verdict: z.enum(['pass', 'fail', 'none']).default('none'),
    unmet: texts,
    dissent: count,
  })
  .prefault({});

/** The variables that each kind of gate has. */
export const variablesAt = {
  submit: z.strictObject({ goal, agent }),
  select: z.strictObject({ goal, arena, spent }),
  adopt: z.strictObject({ goal, agent, checks, review, change: changeOfFiles, plan, spent }),
  action: z.strictObject({ goal, agent, plan, spent }),
  budget: z.strictObject({ goal, agent, spent, raise }),
  question: z.strictObject({ goal, agent, spent }),
  unknown: z.strictObject({ goal, agent, plan, spent }),
  change: z.strictObject({ change: changeOfDefinitions }),
};
