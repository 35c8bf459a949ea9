import { GoalFile, GoalStatus } from '@countersign/workflows/protocol/goal';
import { Paging } from '@countersign/workflows/protocol/views';
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Api } from '../api/client';
import type { Sourced } from '../files/read-documents';
import { isAtRest, isClosed, waitForGoal } from '../follow/wait-for-goal';
import { prepareGoal } from '../submit/prepare-goal';
import { sendGoal } from '../submit/send-goal';
import { briefOfGoal, briefOfGoalSummary } from './briefs';
import { respond } from './respond';

/** Clients commonly give up on a call after a minute. */
const longestWaitSeconds = 50;
const preflightWaitMs = 8000;
const receiptWaitMs = 15_000;

const ById = z.strictObject({ id: z.string().describe("The Goal's id") });

const Submit = z.strictObject({
  goal: GoalFile.omit({ kind: true, version: true }),
  key: z.string().optional().describe('The same key gives the same Goal, so a retry is safe'),
});

const Wait = ById.extend({ seconds: z.number().min(0).max(longestWaitSeconds).default(30) });

export function addGoalTools(server: McpServer): void {
  const annotations = { readOnlyHint: true };
  server.registerTool(
    'submit_goal',
    {
      description:
        'Hand work to an agent, which spends up to the budget. For a repository, set workspace.git ' +
        'to its absolute path, and done.checks to commands that must pass. Uncommitted changes are left out.',
      inputSchema: Submit,
      annotations: { destructiveHint: false },
    },
    (input) => respond((api) => submit(api, input)),
  );
  server.registerTool(
    'list_goals',
    {
      description: 'List Goals, newest first.',
      inputSchema: Paging.extend({ status: GoalStatus.optional() }),
      annotations,
    },
    (filter) =>
      respond(async (api) => ({
        goals: (await api.goal.list.query(filter)).map(briefOfGoalSummary),
      })),
  );
  server.registerTool(
    'show_goal',
    {
      description: "A Goal's state, open gates, work and evidence.",
      inputSchema: ById,
      annotations,
    },
    ({ id }) => respond(async (api) => briefOfGoal(await api.goal.show.query({ id }))),
  );
  server.registerTool(
    'wait_for_goal',
    {
      description:
        'Wait until a Goal is closed or has an open gate. If timedOut, it goes on: wait again.',
      inputSchema: Wait,
      annotations,
    },
    (input, { mcpReq }) => respond((api) => wait(api, input, mcpReq.signal)),
  );
  server.registerTool(
    'cancel_goal',
    { description: 'Stop a Goal for good. It still gets a Receipt.', inputSchema: ById },
    ({ id }) => respond((api) => cancel(api, id)),
  );
}

async function submit(api: Api, { goal, key }: z.infer<typeof Submit>): Promise<object> {
  const source: Sourced<GoalFile> = {
    value: { kind: 'goal', version: 1, ...goal },
    folder: process.cwd(),
    place: (field) => ({ file: 'goal', field }),
  };
  const prepared = await prepareGoal(source, false);
  const submitted = await waitForGoal(await sendGoal(api, prepared, key), {
    until: (now) => now.base !== null || isClosed(now),
    timeoutMs: preflightWaitMs,
  });
  return { ...briefOfGoal(submitted), leftOutUncommittedChanges: prepared.notes.length > 0 };
}

async function wait(
  api: Api,
  { id, seconds }: z.infer<typeof Wait>,
  signal: AbortSignal,
): Promise<object> {
  const known = await api.goal.show.query({ id });
  const goal = await waitForGoal(known, { until: isAtRest, timeoutMs: seconds * 1000, signal });
  return { timedOut: !isAtRest(goal), ...briefOfGoal(goal) };
}

async function cancel(api: Api, id: string): Promise<object> {
  const known = await api.goal.cancel.mutate({ id });
  const goal = await waitForGoal(known, { until: isClosed, timeoutMs: receiptWaitMs });
  return { stillStopping: !isClosed(goal), ...briefOfGoal(goal) };
}
