import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { verifyReceipt } from '@countersign/activities/ledger/verify-receipt';
import type { AppRouter } from '@countersign/console/server/router';
import { createTRPCClient, httpLink } from '@trpc/client';
import { onTestFinished } from 'vitest';
import { makeRepository } from './repository';
import type { TestService } from './service';
import { until } from './until';

/** A shell command that mends the bug of `brokenRepository`. */
export const fix = 'echo 42 > src/answer.txt';

export const check = { name: 'answer', run: 'sh check.sh' };

/** A shell command that calls an OpenAI model `times` at once, and fails unless each is answered. */
export function callModel(times = 1): string {
  const call = `fetch(process.env.COUNTERSIGN_MODEL_URL + "/chat/completions", {
    method: "POST",
    headers: { authorization: "Bearer " + process.env.COUNTERSIGN_TURN_TOKEN },
    body: JSON.stringify({ model: "small", max_tokens: 4000, messages: [{ role: "user", content: "Hi" }] }),
  }).then(async (reply) => { console.error(await reply.text()); if (!reply.ok) process.exitCode = 1; })`;
  return `node -e 'for (let i = 0; i < ${times}; i++) ${call}'`;
}

/** A repository whose one check fails until `fix` is made. It is removed after the test. */
export async function brokenRepository(more: Record<string, string> = {}) {
  const repository = await makeRepository({
    'src/answer.txt': '41\n',
    'check.sh':
      'grep -qx 42 src/answer.txt || { echo "wanted 42, got $(cat src/answer.txt)"; exit 1; }\n',
    ...more,
  });
  onTestFinished(() => repository.remove());
  return { ...repository, branches: () => repository.git('branch', '--format=%(refname:short)') };
}

export type Goals = ReturnType<typeof goalsOn>;

let agents = 0;

/** Drives Goals through the service's API, as its owner. It follows the service across restarts. */
export function goalsOn(service: TestService) {
  const token = () => readFileSync(join(service.home, 'owner-token'), 'utf8').trim();
  const api = () =>
    createTRPCClient<AppRouter>({
      links: [
        httpLink({
          url: `${service.url}/api/trpc`,
          headers: { authorization: `Bearer ${token()}` },
        }),
      ],
    });
  const show = (id: string) => api().goal.show.query({ id });
  const untilGoal = (id: string, what: string, ready: (goal) => unknown) =>
    until(
      `${id} ${what}`,
      async () => {
        const goal = await show(id).catch(() => null);
        return goal && ready(goal) ? goal : null;
      },
      150_000,
      // A look at a whole Goal is dear.
      400,
    );

  /** Defines a command agent that runs a shell script, and answers its name. */
  async function agent(script: string, more = {}) {
    agents += 1;
    const name = `agent-${agents}`;
    const definition = { kind: 'agent', name, adapter: 'command', command: ['sh', '-c', script] };
    await api().definition.apply.mutate({ definitions: [{ ...definition, ...more }] });
    return name;
  }

  async function submit(goal, key?: string) {
    const submission = { kind: 'goal', title: 'Make the answer 42', ...goal };
    return (await api().goal.submit.mutate({ goal: submission, key })).id;
  }

  /** Waits until the Goal is closed, or has an open gate. */
  const wait = (id: string) =>
    untilGoal(id, 'to wait or close', (goal) => goal.status !== 'running');

  /** Waits for the Goal's gate, and fails if it closes instead. */
  async function gate(id: string) {
    const goal = await wait(id);
    if (!goal.gates[0]) throw new Error(`No gate: ${id} ended ${goal.outcome}. ${goal.reason}`);
    return api().gate.show.query({ id: goal.gates[0].id });
  }

  return {
    api,
    agent,
    submit,
    show,
    wait,
    gate,
    until: untilGoal,

    /** Submits a Goal that asks `script` to mend a new `brokenRepository`. */
    async mend(script: string, { workspace = {}, files = {}, agent: more = {}, ...goal } = {}) {
      const repository = await brokenRepository(files);
      const id = await submit({
        agent: await agent(script, more),
        workspace: { git: repository.path, ...workspace },
        done: { checks: [check] },
        ...goal,
      });
      return { id, repository };
    },

    /** Waits for the Goal's gate, and votes on it. */
    async vote(id: string, verb, comment = '') {
      const open = await gate(id);
      await api().gate.vote.mutate({ id: open.id, digest: open.digest, verb, comment });
      return open;
    },

    /** Waits for the Goal to close, and answers its latest Receipt once that verifies offline. */
    async receipt(id: string) {
      const { receipts } = await untilGoal(id, 'to close', (goal) => goal.status === 'closed');
      const { envelope } = await api().receipt.show.query({
        goal: id,
        number: receipts.at(-1)?.number,
      });
      const result = verifyReceipt(JSON.stringify(envelope), (await api().receipt.key.query()).pem);
      if (!result.valid) throw new Error(result.problem);
      return { ...result.receipt, digest: result.digest };
    },
  };
}
